"""Styled lines, and what can be told from one line alone."""
