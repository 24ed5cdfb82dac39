"""Swara notation, as shivkumar.org prints it."""
