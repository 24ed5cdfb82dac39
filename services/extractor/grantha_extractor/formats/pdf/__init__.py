"""Reads PDFs: glyphs to spans, runs and rows, then pages to passages. Scans share the last step."""

from grantha_extractor.formats.pdf.reader import read_pdf

__all__ = ["read_pdf"]
