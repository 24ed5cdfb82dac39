"""Reads scanned pages with Tesseract."""

from grantha_extractor.formats.scans.images import read_image

__all__ = ["read_image"]
