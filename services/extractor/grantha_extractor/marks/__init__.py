"""Marks: finding their lines, learning habits from them, and reading the songs again around them."""
