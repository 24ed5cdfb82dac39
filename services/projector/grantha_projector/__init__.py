"""Folds the log into the read models."""

import grantha_compat
