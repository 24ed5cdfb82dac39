"""What the canon should say of a krithi, given its standing."""

from grantha_carnatic._public import without_paths
from grantha_contracts.events.canon import CanonEvent, CanonPublished, CanonRedirected, CanonWithdrawn
from grantha_contracts.model import Model
from grantha_contracts.standing import Standing

_WHY_WITHDRAWN = {
    "in_review": "it waits for review again",
    "accepted": "a curator withdrew it",
    "rejected": "a curator rejected it",
    "withdrawn": "no witness attests it",
}


class LastRevision(Model):
    """The canon's latest event for a krithi."""

    event: CanonPublished | CanonRedirected | CanonWithdrawn


def next_revision(krithi_id: str, standing: Standing, last: CanonEvent | None) -> CanonEvent | None:
    """None if the canon already says so. It says nothing of a krithi that it has never held."""
    revision = last.revision + 1 if last else 1
    if standing.state == "published":
        assert standing.accepted and standing.approval
        whole = without_paths(standing.edited or standing.accepted)
        composition = whole.but(lyric_variants=tuple(each for each in whole.lyric_variants if each.fits))
        approval = standing.approval
        says = {
            "composition": composition,
            "assurance": approval.assurance,
            "corroborated": approval.is_corroborated,
        }
        if isinstance(last, CanonPublished) and all(
            getattr(last, name) == value for name, value in says.items()
        ):
            return None
        return CanonPublished.model_validate(
            {"krithi_id": krithi_id, "revision": revision, "approval": approval} | says
        )
    if standing.merged_into:
        if last is None or (isinstance(last, CanonRedirected) and last.into == standing.merged_into):
            return None
        return CanonRedirected(krithi_id=krithi_id, revision=revision, into=standing.merged_into)
    if isinstance(last, CanonPublished | CanonRedirected):
        why = "its merge is undone" if isinstance(last, CanonRedirected) else _WHY_WITHDRAWN[standing.state]
        return CanonWithdrawn(krithi_id=krithi_id, revision=revision, reason=why)
    return None
