"""Reads documents into witnesses."""
