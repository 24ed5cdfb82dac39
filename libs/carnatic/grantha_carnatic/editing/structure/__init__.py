"""Edits that rearrange a lyric. They move each text's own words, so no source's words pass to another."""
