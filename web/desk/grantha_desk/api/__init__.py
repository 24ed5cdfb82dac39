"""The routes under /v1. Each change that they make is an event."""
