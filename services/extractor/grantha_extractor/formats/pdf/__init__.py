"""Reads PDFs: glyphs to spans, runs and rows, then pages to passages. Scans share the last step."""
