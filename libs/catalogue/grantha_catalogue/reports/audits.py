"""Audits read the whole catalogue and change nothing. Their results are events, so they are kept."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import product
from typing import Literal, cast, get_args

from pydantic import TypeAdapter

from grantha_carnatic.text.keys import without_cues
from grantha_catalogue.queries import witnesses as evidence
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_catalogue.queries.listing import cards
from grantha_catalogue.queries.operations import Result
from grantha_catalogue.reports import audit_checks
from grantha_catalogue.reports.audit_checks import Subject
from grantha_catalogue.search.keys import sound_of
from grantha_contracts.events.audits import AuditCompleted, Finding, Remedy
from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.judgements import Signature
from grantha_runtime.storage.blobs import Blobs

Audit = Literal[
    "section-count", "label-order", "orphaned-text", "unresolved-entities", "boilerplate", "likely-duplicates"
]
AUDITS: tuple[Audit, ...] = get_args(Audit)

_CHECKS: dict[Audit, Callable[[Subject], Iterable[Finding]]] = {
    "section-count": audit_checks.section_count,
    "label-order": audit_checks.label_order,
    "orphaned-text": audit_checks.orphaned_text,
    "unresolved-entities": audit_checks.unresolved_entities,
    "boilerplate": audit_checks.boilerplate,
}
_FINDINGS = TypeAdapter(list[Finding])
_SHORTEST_PALLAVI = 12


def examine(
    catalogue: Catalogue, audits: Collection[Audit] = AUDITS, among: Iterable[Krithi] | None = None
) -> tuple[int, dict[Audit, list[Finding]]]:
    """How many krithis were read, and each audit's findings. Rejected krithis are skipped."""
    left_out = defaultdict(list)
    for witness_id, text in evidence.left_out(catalogue):
        left_out[witness_id].append(text)
    found: dict[Audit, list[Finding]] = {audit: [] for audit in AUDITS if audit in audits}
    duplicates, checked = _Duplicates(catalogue), 0
    for krithi in catalogue.krithis() if among is None else among:
        if (record := krithi.composition) and krithi.state != "rejected":
            own = {each.id: left_out[each.id] for each in record.witnesses if each.id in left_out}
            subject = Subject(krithi.id, record, krithi.proposal, own)
            checked += 1
            for audit, findings in found.items():
                findings += _CHECKS.get(audit, duplicates.check)(subject)
    return checked, found


def run(
    catalogue: Catalogue, blobs: Blobs, signature: Signature, audits: Collection[Audit] = AUDITS
) -> list[AuditCompleted]:
    checked, found = examine(catalogue, audits)
    return [
        AuditCompleted(
            audit=audit,
            checked=checked,
            found=len(findings),
            findings=blobs.put(_FINDINGS.dump_json(findings)) if findings else None,
            signature=signature,
        )
        for audit, findings in found.items()
    ]


def findings_in(blobs: Blobs, kept: Blob | None) -> list[Finding]:
    return _FINDINGS.validate_json(blobs.get(kept)) if kept else []


def open_findings(catalogue: Catalogue, blobs: Blobs, result: Result) -> list[Finding]:
    """A run's findings that still hold. Only the krithis that have changed since are examined again."""
    found, audit = findings_in(blobs, result.findings), cast(Audit, result.audit)

    def about(finding: Finding) -> set[str]:
        return {finding.krithi_id, finding.remedy.other_id or finding.krithi_id}

    is_of_pairs = audit == "likely-duplicates"  # judging two krithis different may change neither
    named = {key for each in found for key in about(each)}
    changed = named if is_of_pairs else evidence.changed_after(catalogue, named, result.at)
    live = map(catalogue.krithi, cards(catalogue, sorted(changed)))
    again = examine(catalogue, [audit], live)[1][audit] if changed else []
    return [*(each for each in found if changed.isdisjoint(about(each))), *again]


class _Duplicates:
    """The resolver's doubts, and krithis with one pallavi that no curator has told apart. Each pair once."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._parted = evidence.told_apart(catalogue)
        self._by_pallavi: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._reported: set[frozenset[str]] = set()

    def check(self, subject: Subject) -> Iterator[Finding]:
        if not subject.proposal:
            return
        doubts = {each.krithi_id: each.match.reasons[0] for each in subject.proposal.possible_duplicates}
        witnesses = [witness.id for witness in subject.proposal.composition.witnesses]
        openings = (variant.sections[0].text for variant, _ in subject.lyrics() if variant.sections)
        if len(pallavi := sound_of(without_cues(next(openings, "")))) >= _SHORTEST_PALLAVI:
            for other_id, theirs in self._by_pallavi[pallavi].items():
                if self._parted.isdisjoint(map(frozenset, product(witnesses, theirs))):
                    doubts.setdefault(other_id, "they have the same pallavi")
            self._by_pallavi[pallavi][subject.id] = witnesses
        for other_id, why in doubts.items():
            if (pair := frozenset((subject.id, other_id))) not in self._reported:
                self._reported.add(pair)
                message = f"it may be the same work as another: {why}"
                yield subject.finding(message, Remedy(kind="duplicate", other_id=other_id))
