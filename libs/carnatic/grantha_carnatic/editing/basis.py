"""Which record a curator sees, and therefore edits."""

from grantha_contracts.composition import Composition
from grantha_contracts.standing import OpenReview, Standing


def basis_of(standing: Standing, proposed: Composition | None) -> Composition | None:
    """The proposal while a change or an addition waits, or nothing is accepted. Else the accepted record."""
    if not standing.accepted or (proposed and standing.review and _offers_a_change(standing.review)):
        return proposed
    return standing.accepted


def _offers_a_change(review: OpenReview) -> bool:
    """A review may ask only about a stranded edit, while the sources' change stays rejected."""
    return review.kind == "change" and bool(review.differences or {*review.causes} - {"stranded-edit"})
