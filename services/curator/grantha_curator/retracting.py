"""What a retraction does to a record that was accepted with the retracted document among its witnesses."""

from collections.abc import Mapping

from grantha_carnatic.documents.versions import covers
from grantha_carnatic.text.keys import loosen, match_key
from grantha_contracts.composition import Composition
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.standing import Standing
from grantha_curator.judging import LatestProposal, back_in_review, is_held

_NAMED = ("composer", "tala", "deity", "temple")
Retracted = Mapping[str, DocumentRetracted]
"""By document, what is retracted of it."""


def cited_by(standing: Standing) -> set[str]:
    before = standing.before_retraction
    return _documents(standing.accepted) | _documents(before.accepted if before else None)


def on_what_remains(standing: Standing, latest: LatestProposal, retracted: Retracted) -> Standing:
    """A person's acceptance holds if the record without that document shows nothing that they didn't see."""
    proposed, before = latest.proposal.composition if latest.proposal else None, standing.before_retraction
    if proposed and standing.accepted and is_held(standing):
        standing = standing.but(accepted=_credited_as(proposed, standing.accepted))
    if before and before.accepted and _is_back(before.accepted, proposed, retracted):
        is_untouched = not is_held(standing) or (standing.approval, standing.state) == (
            before.approval,
            before.state,
        )
        return standing.but(**dict(before) if is_untouched else {}, before_retraction=None)
    if not standing.accepted or not _has_lost(standing.accepted, proposed, retracted):
        return standing
    if is_held(standing):
        standing = standing.but(before_retraction=before or standing.footing)
        if proposed and standing.accepted and _statements(proposed) <= _statements(standing.accepted):
            return standing.but(accepted=proposed)
    return back_in_review(standing)


def _has_lost(accepted: Composition, proposed: Composition | None, retracted: Retracted) -> bool:
    """Whether a retraction has taken away a reading that was accepted."""
    left = {(each.id, each.checksum) for each in proposed.witnesses} if proposed else set()
    gone = (each for each in accepted.witnesses if (each.id, each.checksum) not in left)
    return any(covers(retracted[each.document_id], each) for each in gone if each.document_id in retracted)


def _is_back(accepted: Composition, proposed: Composition | None, retracted: Retracted) -> bool:
    whole = {document for document, event in retracted.items() if not event.is_withdrawn}
    has_every_document = _documents(accepted) <= _documents(proposed) - whole
    return has_every_document and not _has_lost(accepted, proposed, retracted)


def _documents(record: Composition | None) -> set[str]:
    return {each.document_id for each in record.witnesses} if record else set()


def _credited_as(proposed: Composition, accepted: Composition) -> Composition:
    """A document that has moved takes its new source's credit and rights at once."""
    now = {each.id: each for each in proposed.witnesses}
    witnesses = tuple(
        each.but(source_name=moved.source_name, source_tier=moved.source_tier)
        if (moved := now.get(each.id)) and moved.source_name != each.source_name
        else each
        for each in accepted.witnesses
    )
    return accepted if witnesses == accepted.witnesses else accepted.but(witnesses=witnesses)


def _statements(record: Composition) -> set[object]:
    """Everything that a record shows a reader. Another spelling of the title counts as the same title."""
    named = {(name, value) for name in _NAMED if (value := getattr(record, name))}
    return {
        *named,
        ("title", loosen(match_key(record.title or ""))),
        *(("raga", each.id or each.name) for each in record.ragas),
        *(part.text for each in record.lyric_variants if each.fits for part in each.sections),
        *(each.model_dump_json() for each in (*record.meanings, *record.notation)),
    }
