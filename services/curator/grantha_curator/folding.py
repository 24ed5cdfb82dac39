"""What is decided of each krithi of a family, worked out from the entries in force.

A family is a krithi with all those that are merged into it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from grantha_carnatic.records.enrichment_parts import is_whole, with_part
from grantha_contracts.composition import Composition
from grantha_contracts.journal import Entry
from grantha_contracts.standing import Approval, Edit, EnrichmentReview
from grantha_curator.approval import is_still_attested
from grantha_curator.journal import Journal
from grantha_curator.soundness import Support


@dataclass
class InForce:
    approval: Approval | None = None
    record: Composition | None = None
    is_kept_out: bool = False
    """Whether a person has withdrawn it, or has accepted it without publishing."""
    dismissed: str | None = None
    edits: dict[str, Edit] = field(default_factory=dict)
    enrichment: EnrichmentReview | None = None
    offer: tuple[Approval, Composition] | None = None
    """The latest verdict, if a rule approves. It takes effect as soon as no decision is in its way."""
    merge: Entry | None = None
    is_merged: bool = False
    """Whether that merge is complete. If not, it waits for a person."""

    @property
    def is_accepted(self) -> bool:
        """Whether a person has accepted the record."""
        return bool(self.approval and self.approval.assurance != "rule")

    @property
    def is_held(self) -> bool:
        """Whether a person has had a hand in it, so that only a person may change the record."""
        return self.is_accepted or bool(self.edits) or self.is_kept_out

    @property
    def is_published(self) -> bool:
        return bool(self.record) and not self.is_kept_out

    @property
    def is_unwanted(self) -> bool:
        return self.is_kept_out or bool(self.dismissed and not self.record)


def fold(journals: Mapping[str, Journal], evidence: Support) -> dict[str, InForce]:
    decided = {key: InForce() for key in journals}
    steps = [(entry, key) for key, journal in journals.items() for entry in _applicable(journal, journals)]
    readers = {key: _Reader(journal, evidence) for key, journal in journals.items()}
    for entry, key in sorted(steps, key=lambda step: step[0].number):
        readers[key].apply(entry, decided[key])
        for each, own in decided.items():
            if own.merge and not own.is_merged:
                _merge_if_free(each, own, decided.get(own.merge.into or ""), entry)
            if own.offer and not (own.is_held or own.dismissed):
                own.approval, own.record = own.offer
    for own in decided.values():
        own.edits = {k: edit for k, edit in own.edits.items() if edit.inherited_from in (None, *journals)}
    return decided


def merges_in_force(journal: Journal) -> list[Entry]:
    """Its merges since it last had witnesses of its own. There are several if its heir was merged in turn."""
    merges: list[Entry] = []
    for entry in journal.of_kind("merge", "unmerge"):
        merges = [*merges, entry] if entry.kind == "merge" else []
    return merges


def _applicable(journal: Journal, family: Mapping[str, Journal]) -> Iterator[Entry]:
    merges = {each.id for each in merges_in_force(journal) if each.into in family}
    return (each for each in journal.in_force if each.kind != "merge" or each.id in merges)


def _merge_if_free(key: str, own: InForce, heir: InForce | None, entry: Entry) -> None:
    """A merge waits for a person if one has had a hand in the krithi, or if it would leave the canon."""
    assert own.merge
    is_accepted = entry.kind == "accept-merge" and own.merge.id in entry.targets
    is_guarded = own.is_accepted or own.edits or (own.record and own.is_kept_out)
    would_leave = own.is_published and heir and heir.is_unwanted
    if own.merge.hands_over and not is_accepted and (is_guarded or would_leave):
        return
    own.is_merged = True
    if not (heir and own.merge.hands_over):
        return
    if own.is_published and not (heir.is_published or heir.is_unwanted):
        heir.approval, heir.record = own.approval, own.record
        # Version 0 keeps the heir's own enrichments waiting for review.
        heir.enrichment = heir.enrichment or (own.enrichment and own.enrichment.but(version=0))
    # Every edit passes. One that doesn't fit the heir's record opens a review when the heir is judged.
    heir.edits |= {k: edit.but(inherited_from=edit.inherited_from or key) for k, edit in own.edits.items()}


@dataclass
class _Reader:
    journal: Journal
    evidence: Support

    def __post_init__(self) -> None:
        in_force = {entry.id for entry in self.journal.in_force}
        self._struck = {entry.id: entry for entry in self.journal.entries if entry.id not in in_force}
        self._carried: dict[str, list[Entry]] = {}
        for entry in self.journal.of_kind("carry"):
            self._carried.setdefault(entry.targets[0], []).append(entry)

    def apply(self, entry: Entry, own: InForce) -> None:
        match entry.kind:
            case "verdict":
                record = self._record_of(entry)
                own.offer = (entry.approval, record) if entry.approval and record else None
                if own.record and not (own.is_held or is_still_attested(own.record, entry.witnesses)):
                    own.approval = own.record = None
            case "accept":
                own.is_kept_out, own.dismissed = not entry.publish, None
                if record := self._record_of(entry):
                    own.approval, own.record = entry.approval, record
            case "reject" if entry.is_of_a_change:
                own.dismissed = entry.dismissed
            case "reject":
                own.approval, own.record, own.dismissed, own.is_kept_out = None, None, entry.dismissed, False
            case "accept-loss":
                own.approval = own.record = None
            case "publish" | "withdraw":
                own.is_kept_out = entry.kind == "withdraw"
            case "edit":
                for key in self._dropped_by(entry):
                    own.edits.pop(key, None)
                own.edits |= {f"{entry.id}/{index}": edit for index, edit in enumerate(entry.edits)}
            case "accept-enrichment" | "reject-enrichment":
                own.enrichment = _enriched(own.enrichment, entry)
            case "merge" if not own.is_merged:
                own.merge = entry

    def _record_of(self, entry: Entry) -> Composition | None:
        """Of the records that the approval was given for or carried to, the best attested that may be shown.

        In a tie it is the last. So a record that was cut down for a lost witness gives way when that returns.
        """
        records = map(self.journal.record_of, reversed([entry, *self._carried.get(entry.id, ())]))
        shown = filter(None, map(self.evidence.left_of, filter(None, records)))
        return max(shown, key=self.evidence.witnesses_left, default=None)

    def _dropped_by(self, entry: Entry) -> Iterator[str]:
        """If it replaced an edit that is now struck out, it replaces what that one had replaced."""
        keys = list(entry.dropped_edits)
        while keys:
            yield (key := keys.pop())
            if struck := self._struck.get(key.rpartition("/")[0]):
                keys += struck.dropped_edits


def _enriched(earlier: EnrichmentReview | None, entry: Entry) -> EnrichmentReview:
    offered = entry.enrichment
    assert offered
    earlier = earlier or EnrichmentReview(version=0, signature=offered.signature)
    if entry.kind == "reject-enrichment":
        return earlier.but(version=offered.version, signature=offered.signature)
    if not entry.part:
        return offered
    review = with_part(earlier, entry.part, offered)
    return review.but(
        version=offered.version if is_whole(review, offered) else earlier.version,
        sampled=earlier.sampled | {entry.part: entry.sample_id or ""},
        signature=offered.signature,
    )
