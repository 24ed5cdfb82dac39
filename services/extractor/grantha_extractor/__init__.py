"""Reads documents into witnesses."""

