"""Typed queries on the read models."""
