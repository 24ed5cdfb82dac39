"""The curator service's own checks, so that the desk can say what keeps a record from being published."""

from grantha_curator.approval import obstacles_to_publishing

__all__ = ["obstacles_to_publishing"]
