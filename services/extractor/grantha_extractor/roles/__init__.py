"""Giving each line of an unknown layout a role, such as title, lyric or meaning."""
