"""Turns import requests into immutable blobs."""
