"""Recognises one krithi across its witnesses."""

import grantha_compat
