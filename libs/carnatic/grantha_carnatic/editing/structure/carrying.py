"""Lays a record out in new sections, and carries along all that points into the old ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.editing.notation import with_rows
from grantha_carnatic.editing.places import heard, refitted
from grantha_carnatic.editing.structure.words import SungWord, in_lines, words_at, written
from grantha_contracts.composition import (
    AttestedNotation,
    AttestedVariant,
    Attribution,
    Composition,
    NamedRaga,
)
from grantha_contracts.record import Section, VariantReading

Recut = Mapping[int, Sequence[SungWord]]
"""The words of the sections whose text changes, by their new numbers."""


class Slot(NamedTuple):
    """A section of the new structure."""

    section: Section
    continues: tuple[int, ...] = ()
    """The old sections whose meanings, rows and ragas it keeps."""


class Rearranged(NamedTuple):
    record: Composition
    now_at: Mapping[int, int]
    """The new number of each old section that is not removed."""


def slots_of(record: Composition) -> list[Slot]:
    return [Slot(each, (each.order,)) for each in record.sections]


def lyric_of_ragas(record: Composition) -> AttestedVariant | None:
    """The lyric whose lines the places of a ragamalika's ragas count."""
    stated_by = record.provenance.get("ragas", Attribution()).witness_id
    return max(record.lyric_variants, key=lambda each: each.attribution.witness_id == stated_by, default=None)


def rearranged(
    record: Composition,
    slots: Sequence[Slot],
    curator: str,
    recut: Callable[[AttestedVariant], Recut] = lambda _: {},
) -> Rearranged:
    plan = _Plan(record, slots, recut)
    by = record.provenance.get("sections", Attribution()).but(curator=curator)
    meanings = (
        each.but(section_order=plan.now_at[each.section_order]) if each.section_order else each
        for each in record.meanings
        if not each.section_order or each.section_order in plan.now_at
    )
    changed = record.but(
        sections=tuple(
            slot.section if slot.section.order == order else slot.section.but(order=order)
            for order, slot in enumerate(slots, 1)
        ),
        lyric_variants=tuple(map(plan.lyric, record.lyric_variants)),
        meanings=tuple(meanings),
        notation=tuple(map(plan.notation, record.notation)),
        ragas=plan.ragas(),
        provenance=record.provenance | {"sections": by},
    )
    return Rearranged(changed, plan.now_at)


@dataclass
class _Plan:
    record: Composition
    slots: Sequence[Slot]
    recut: Callable[[AttestedVariant], Recut]

    @cached_property
    def now_at(self) -> dict[int, int]:
        return {old: order for order, slot in enumerate(self.slots, 1) for old in slot.continues}

    def lyric(self, lyric: AttestedVariant) -> AttestedVariant:
        recut = self.recut(lyric)
        parts = [
            part if order == part.section_order else part.but(section_order=order)
            for part in lyric.sections
            if (order := self.now_at.get(part.section_order)) and order not in recut
        ]
        parts += [written(words, at, self.slots[at - 1].continues) for at, words in recut.items() if words]
        if lyric.variant_readings:
            lyric = lyric.but(variant_readings=tuple(self._readings(lyric, recut)))
        return refitted(lyric, parts, len(self.slots))

    def _readings(self, lyric: AttestedVariant, recut: Recut) -> Iterator[VariantReading]:
        for each in lyric.variant_readings:
            if not each.section_order:
                yield each
            elif home := self.now_at.get(each.section_order):
                yield each.but(
                    section_order=_holder(recut, each.section_order, each.lemma or each.text, home)
                )

    def notation(self, sheet: AttestedNotation) -> AttestedNotation:
        """Rows are put in the new order, unless the source has an order of its own, as with a reprise."""
        recut = self.recut(self.record.lyric_variants[0]) if self.record.lyric_variants else {}
        rows, above = [], (0, 0)
        for at, row in enumerate(sheet.rows):
            if not (old := row.section_order):
                rows.append((above[1], at, row))
            elif home := self.now_at.get(old):
                order = _holder(recut, old, "".join(row.syllables), above[1] if above[0] == old else home)
                rows.append((order, at, row if order == old else row.but(section_order=order)))
                above = old, order
        if all(a <= b for a, b in pairwise(filter(None, (row.section_order for row in sheet.rows)))):
            rows.sort(key=lambda each: each[:2])
        return with_rows(sheet, [(at, row) for _, at, row in rows])

    def ragas(self) -> tuple[NamedRaga, ...]:
        stated = self.record.ragas
        ragas = [moved for raga in stated if (moved := self._raga(raga) if raga.section else raga)]
        if all(each.section for each in ragas):
            ragas.sort(key=lambda each: (each.section, each.line or 0))
        if ragas == list(stated):
            return stated
        ragas = ragas or [stated[0].but(section=None, line=None)]
        return tuple(each.but(order=order) for order, each in enumerate(ragas, 1))

    def _raga(self, raga: NamedRaga) -> NamedRaga | None:
        old, lyric = raga.section or 0, lyric_of_ragas(self.record)
        if not (home := self.now_at.get(old)):
            return self._outliving(raga)
        is_joined = self.slots[home - 1].continues[0] != old
        if lyric and (raga.line or is_joined):
            first = next((word for word in words_at(lyric, old) if word.line >= (raga.line or 0)), None)
            for order, words in self.recut(lyric).items():
                for number, line in enumerate(in_lines(words)):
                    if first and (line[0].order, line[0].line) == (old, first.line):
                        return raga.but(section=order, line=number)
        return raga.but(section=home)

    def _outliving(self, raga: NamedRaga) -> NamedRaga | None:
        """A removed section's last raga goes on into the next section, unless that takes up its own."""
        old, stated = raga.section or 0, self.record.ragas
        is_last = raga is [each for each in stated if each.section == old][-1]
        is_replaced = any(each.section == old + 1 and not each.line for each in stated)
        following = self.now_at.get(old + 1)
        return raga.but(section=following, line=0) if following and is_last and not is_replaced else None


def _holder(recut: Recut, old: int, sought: str, usual: int) -> int:
    """Of the sections that share an old one's words, the one that has these. If in doubt, the usual one."""
    shares = {
        order: text
        for order, words in recut.items()
        if (text := " ".join(word.text for word in words if word.order == old))
    }
    if len(shares) < 2 or not heard(sought):
        return usual if usual in shares else next(iter(shares), usual)
    return max(shares, key=lambda at: (fuzz.partial_ratio(heard(sought), heard(shares[at])), at == usual))
