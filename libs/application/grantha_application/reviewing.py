"""What the curator service would say, for a front that wants to know before it asks."""

from grantha_curator.approval import obstacles_to_publishing
from grantha_curator.service import refusal_of

__all__ = ["obstacles_to_publishing", "refusal_of"]
