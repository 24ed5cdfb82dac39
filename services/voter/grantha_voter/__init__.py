"""Builds a krithi's proposal from its witnesses."""

import grantha_compat
