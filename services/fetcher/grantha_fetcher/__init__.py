"""Turns import requests into immutable blobs."""

import grantha_compat
