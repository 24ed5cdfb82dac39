"""Reads documents into witnesses."""

import grantha_compat
