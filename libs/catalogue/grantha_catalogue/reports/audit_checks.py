"""What the audits look for in one krithi."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.events.audits import Finding, Remedy
from grantha_contracts.proposal import Proposal
from grantha_contracts.standing import Change

_OPENING = {"PALLAVI": 0, "ANUPALLAVI": 1, "CHARANAM": 2, "SAMASHTI_CHARANAM": 2}
_FURNITURE = re.compile(
    r"https?:|www\.|\S@\S+\.\w|©|<\/?[a-z]+>|&[a-z]+;|^\W*page \d|^[\d\W]*\d[\d\W]*$"
    r"|\b(?:copyright|reserved|click|posted|comments?|updated|courtesy|download|subscribe|meaning|notation)\b"
    r"|^\W*(?:r[aā]+gam?|t[aā]+[lḷ]am?|composer|language|labels?)\s*:",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"\b(?:the|of|and|with|who|this|that|is|are|from|for|your?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    """A krithi as it stands, with the curators' edits."""

    id: str
    composition: Composition
    proposal: Proposal | None
    left_out: dict[str, list[str]]
    """By witness id: lines that the reader could place in no section."""

    def finding(self, message: str, remedy: Remedy, text: str | None = None) -> Finding:
        return Finding(
            krithi_id=self.id, title=self.composition.title, message=message, text=text, remedy=remedy
        )

    def source(self, witness_id: str | None) -> str:
        return next((w.source_name for w in self.composition.witnesses if w.id == witness_id), "a witness")

    def replay(self, witness_id: str | None, otherwise: Literal["edit", "override"] = "edit") -> Remedy:
        documents = (w.document_id for w in self.composition.witnesses if w.id == witness_id)
        return Remedy(
            kind="replay", document_id=next(documents, None), witness_id=witness_id, otherwise=otherwise
        )

    def lyrics(self) -> Iterator[tuple[AttestedVariant, str]]:
        for variant in self.composition.lyric_variants:
            if not variant.generated:
                yield (
                    variant,
                    f"the {variant.script.title()} text of {self.source(variant.attribution.witness_id)}",
                )


def section_count(subject: Subject) -> Iterator[Finding]:
    voted = len(subject.composition.sections)
    for variant, name in subject.lyrics():
        if (count := len(variant.sections) + len(variant.unplaced)) != voted:
            message = f"the structure has {voted} sections, and {name} has {count}"
            yield subject.finding(message, subject.replay(variant.attribution.witness_id, "override"))


def label_order(subject: Subject) -> Iterator[Finding]:
    types = [section.type for section in subject.composition.sections]
    places = [_OPENING[each] for each in types if each in _OPENING]
    is_sound = all(a < b or a == b == _OPENING["CHARANAM"] for a, b in pairwise(places))
    if types and not (types[0] == "PALLAVI" and is_sound):
        order = ", ".join(each.lower().replace("_", " ") for each in types)
        yield subject.finding("the sections are not in a usual order", Remedy(kind="override"), order)
    vote = subject.proposal.vote if subject.proposal else None
    for dissent in vote.dissents if vote and vote.outcome != "override" else ():
        if dissent.kind in ("relabelled", "reordered"):
            yield subject.finding(f"{dissent.source_name}: {dissent.description}", Remedy(kind="override"))


def orphaned_text(subject: Subject) -> Iterator[Finding]:
    orders = {section.order for section in subject.composition.sections}
    for variant, name in subject.lyrics():
        strays = [each.text for each in variant.sections if each.section_order not in orders]
        if strays := [*variant.unplaced, *strays]:
            remedy = subject.replay(variant.attribution.witness_id, "override")
            yield subject.finding(f"part of {name} belongs to no section", remedy, "\n".join(strays))
    for witness_id, lines in subject.left_out.items():
        message = f"the reader left lines of {subject.source(witness_id)} unplaced"
        yield subject.finding(message, subject.replay(witness_id), "\n".join(lines))


def unresolved_entities(subject: Subject) -> Iterator[Finding]:
    record = subject.composition
    for kind, name, entity_id in (
        ("composer", record.composer, record.composer_id),
        *dict.fromkeys(("raga", raga.name, raga.id) for raga in record.ragas),
        ("tala", record.tala, record.tala_id),
        ("deity", record.deity, record.deity_id),
    ):
        if name and not entity_id:
            yield subject.finding(f"the {kind} is not resolved", Remedy(kind="name", name=name), name)
    if not record.composer:
        yield subject.finding(
            "no composer is stated", Remedy(kind="edit", change=Change(field="composer", value=None))
        )
    if not record.ragas:
        yield subject.finding(
            "no raga is stated", Remedy(kind="edit", change=Change(field="raga", value=None))
        )


def boilerplate(subject: Subject) -> Iterator[Finding]:
    for variant, name in subject.lyrics():
        for section in variant.sections:
            lines = section.text.split("\n")
            if not (foreign := [line for line in lines if _is_boilerplate(line)]):
                continue
            remedy = subject.replay(variant.attribution.witness_id)
            if variant.primary and (sung := "\n".join(line for line in lines if line not in foreign)):
                change = Change(
                    field="text", value=sung, section_order=section.section_order, script=variant.script
                )
                remedy = Remedy(kind="edit", change=change)
            message = f"section {section.section_order} of {name} has lines that are not sung"
            yield subject.finding(message, remedy, "\n".join(foreign))


def _is_boilerplate(line: str) -> bool:
    # One of these words may be a syllable of a lyric. Two different ones are English.
    return bool(_FURNITURE.search(line)) or len({word.lower() for word in _ENGLISH.findall(line)}) > 1
