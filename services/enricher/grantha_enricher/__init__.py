"""Proposes what no witness supplies."""

import grantha_compat
