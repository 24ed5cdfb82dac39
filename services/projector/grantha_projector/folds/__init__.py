"""The code that writes the read models."""
