"""Builds a krithi's proposal from its witnesses."""
