"""The curator service's own checks, so that the desk can foresee a refusal before it submits a decision."""

from grantha_curator.approval import obstacles_to_publishing
from grantha_curator.service import refusal_of

__all__ = ["obstacles_to_publishing", "refusal_of"]
