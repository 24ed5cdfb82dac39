"""Gemini's second opinion on what the readers doubt."""
