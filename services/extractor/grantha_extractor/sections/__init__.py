"""Cutting a lyric into its sections, in every script."""
