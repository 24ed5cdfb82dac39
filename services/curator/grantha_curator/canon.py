"""What the canon should say of a krithi, given its review status."""

from grantha_carnatic.records.gate import Rights, in_public
from grantha_carnatic.records.titles import with_uniform_title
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


def next_revision(
    krithi_id: str, standing: Standing, last: CanonEvent | None, rights: Rights
) -> CanonEvent | None:
    """The event to publish. None if the canon is up to date, or the krithi has never been published."""
    revision = last.revision + 1 if last else 1
    if standing.state == "published":
        assert standing.accepted and standing.approval
        whole = CanonPublished(
            krithi_id=krithi_id,
            revision=revision,
            composition=with_uniform_title(standing.edited or standing.accepted, standing.edition),
            approval=standing.approval,
            corroborated=standing.approval.is_corroborated,
        )
        published = in_public(whole, rights)
        return None if isinstance(last, CanonPublished) and _gist(last) == _gist(published) else published
    if standing.merged_into:
        if last is None or (isinstance(last, CanonRedirected) and last.into == standing.merged_into):
            return None
        return CanonRedirected(krithi_id=krithi_id, revision=revision, into=standing.merged_into)
    if isinstance(last, CanonPublished | CanonRedirected):
        why = "its merge is undone" if isinstance(last, CanonRedirected) else _WHY_WITHDRAWN[standing.state]
        return CanonWithdrawn(krithi_id=krithi_id, revision=revision, reason=why)
    return None


def _gist(published: CanonPublished) -> tuple[object, ...]:
    """What is compared between revisions. A second approval of the same record makes no revision."""
    return published.composition, published.assurance, published.corroborated
