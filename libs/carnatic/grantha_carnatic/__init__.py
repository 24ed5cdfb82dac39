"""Carnatic music as far as the catalogue needs it: scripts, spellings, names and rules."""
