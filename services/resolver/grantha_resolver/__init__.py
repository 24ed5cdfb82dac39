"""Recognises one krithi across its witnesses."""
