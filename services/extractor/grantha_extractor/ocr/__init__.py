"""Reads scanned pages with Tesseract."""

from grantha_extractor.ocr.images import read_image

__all__ = ["read_image"]
