"""The entry that accepting a lot, or undoing that, makes for each of its krithis."""

from grantha_carnatic.records.enrichment_parts import waiting_parts
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.journal import Entry
from grantha_curator.decisions import CannotDecide, NewEntry, Situation, offered
from grantha_curator.journal import striking

_CHANGED = "it has changed since the sample was drawn"


def entry_for_lot(lot: LotAccepted | LotUndone, now: Situation) -> NewEntry | None:
    """Raises CannotDecide for a krithi that the lot leaves out. None if there is nothing to undo."""
    if isinstance(lot, LotUndone):
        entries = [each for each in now.journal.in_force if each.sample_id == lot.sample_id]
        return NewEntry(striking(entries).but(signature=lot.signature)) if entries else None
    if any(each.krithi_id == now.journal.krithi_id and not each.is_right for each in lot.verdicts):
        raise CannotDecide("a sample found it wrong")
    entry, record = _text(lot, now) if lot.draw.queue == "review" else _enrichment(lot, now)
    return NewEntry(entry.but(signature=lot.signature, sample_id=lot.sample_id), record)


def _text(lot: LotAccepted, now: Situation) -> NewEntry:
    krithi_id, standing = now.journal.krithi_id, now.standing
    if now.latest.version != lot.draw.members[krithi_id]:
        raise CannotDecide(_CHANGED)
    if not standing.review:
        raise CannotDecide("it has been decided since the sample was drawn")
    if standing.review.lot != lot.draw.lot:
        raise CannotDecide(_CHANGED)
    approval = now.approval(lot.signature).but(
        sample_id=lot.sample_id, is_unread=krithi_id not in lot.draw.drawn
    )
    entry = Entry(kind="accept", approval=approval, publish=not now.decided.is_kept_out)
    return NewEntry(entry, now.latest.composition)


def _enrichment(lot: LotAccepted, now: Situation) -> NewEntry:
    enrichment, earlier = now.enrichment, now.standing.enrichment
    drawn = lot.draw.members[now.journal.krithi_id]
    if not (enrichment and enrichment.first_version <= drawn <= enrichment.version):
        raise CannotDecide(_CHANGED)
    is_judged = earlier and earlier.version >= enrichment.first_version
    if is_judged or lot.draw.lot not in waiting_parts(enrichment, earlier):
        raise CannotDecide("it has been decided since the sample was drawn")
    return NewEntry(
        Entry(kind="accept-enrichment", enrichment=offered(enrichment, lot.signature), part=lot.draw.lot)
    )
