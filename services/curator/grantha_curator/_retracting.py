"""What is accepted may not rest on a retracted document."""

from collections.abc import Collection

from grantha_contracts.composition import Composition
from grantha_contracts.standing import Standing
from grantha_curator._judging import LatestProposal, is_held


def cited_by(standing: Standing) -> set[str]:
    before = standing.before_retraction
    return _documents(standing.accepted) | _documents(before.accepted if before else None)


def on_what_remains(standing: Standing, latest: LatestProposal, retracted: Collection[str]) -> Standing:
    """A person's acceptance holds for the rest of the record, if that shows no text which they didn't see."""
    proposed, before = latest.proposal.composition if latest.proposal else None, standing.before_retraction
    if before and before.accepted and _documents(before.accepted) <= _documents(proposed) - {*retracted}:
        is_untouched = not is_held(standing) or (standing.approval, standing.state) == (
            before.approval,
            before.state,
        )
        return standing.but(**dict(before) if is_untouched else {}, before_retraction=None)
    if not standing.accepted or (_documents(standing.accepted) - _documents(proposed)).isdisjoint(retracted):
        return standing
    if is_held(standing):
        standing = standing.but(before_retraction=before or standing.footing)
        if proposed and standing.accepted and _texts(proposed) <= _texts(standing.accepted):
            return standing.but(accepted=proposed)
    return standing.but(state="in_review", approval=None, accepted=None)


def _documents(record: Composition | None) -> set[str]:
    return {each.document_id for each in record.witnesses} if record else set()


def _texts(record: Composition) -> set[str]:
    return {part.text for each in record.lyric_variants if each.fits for part in each.sections}
