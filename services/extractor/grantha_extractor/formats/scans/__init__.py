"""Reads scanned pages with Tesseract."""
