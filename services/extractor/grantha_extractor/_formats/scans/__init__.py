"""Reads scanned pages with Tesseract."""

from grantha_extractor._formats.scans.images import read_image

__all__ = ["read_image"]
