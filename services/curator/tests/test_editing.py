"""The record on the screen is the one that is edited, and any record can be put right and published."""

from random import Random
from typing import get_args

import pytest

from grantha_carnatic.editing import edited, landings, with_changes
from grantha_contracts.record import Section, SectionType
from grantha_contracts.standing import Change
from tests.support.builders import signature, variant, voted
from tests.support.stanzas import DEVANAGARI, A, C, E, in_devanagari, lines_of, record, text


def change(field, order=None, **details):
    return Change(field=field, section_order=order, **{"value": None} | details)


def structured(version, *stanzas):
    """A vote whose one lyric lacks each section that is given no text."""
    lyric = variant([lines or "" for _, lines in stanzas], fits=all(lines for _, lines in stanzas))
    return voted(
        version,
        sections=tuple(Section(type=kind, order=n) for n, (kind, _) in enumerate(stanzas, 1)),
        lyric_variants=(lyric.but(sections=tuple(each for each in lyric.sections if each.text)),),
    )


def test_text_for_a_section_that_only_the_waiting_change_has_waits_with_it(desk):
    desk.give(structured(1, ("PALLAVI", A), ("CHARANAM", E)))
    desk.give(structured(2, ("PALLAVI", A), ("ANUPALLAVI", None), ("CHARANAM", E)))
    desk.decide("edit", text(2, C))
    assert lines_of(desk.published) == [[A], [E]]
    assert "stranded-edit" not in desk.standing.review.causes
    desk.decide("edit", text(3, f"{E} pūjitaṁ"))
    assert lines_of(desk.published) == [[A], [f"{E} pūjitaṁ"]]
    desk.decide("accept")
    assert (lines_of(desk.published), desk.standing.review) == ([[A], [C], [f"{E} pūjitaṁ"]], None)


def test_an_edit_that_waited_with_a_rejected_change_is_then_stranded(desk):
    desk.give(structured(1, ("PALLAVI", A), ("CHARANAM", E)))
    desk.give(structured(2, ("PALLAVI", A), ("ANUPALLAVI", None), ("CHARANAM", E)))
    desk.decide("edit", text(2, C))
    desk.decide("reject")
    assert (lines_of(desk.published), desk.standing.review.causes) == ([[A], [E]], ("stranded-edit",))


class Editor:
    """Makes one change at a time, and sees the record that it leaves, as a curator does."""

    def __init__(self, basis):
        self.basis, self.edits, self.changes = basis, (), []

    def do(self, *asked, **details):
        self.changes.append(asked[0] if isinstance(asked[0], Change) else change(*asked, **details))
        self.edits = with_changes(self.basis, self.edits, self.changes[-1:], signature())

    @property
    def stanzas(self):
        now = edited(self.basis, self.edits)
        texts = {each.section_order: each.text.split("\n") for each in now.lyric_variants[0].sections}
        return [(each.type, texts.get(each.order, [])) for each in now.sections]

    def reach(self, wanted, random):
        """Shuffles the record by chance first, so that every operation meets every other."""
        for _ in range(4):
            self._shuffle(random)
        for order, (kind, lines) in enumerate(wanted, 1):
            self.do("addSection", order, section_type=random.choice([kind, "OTHER"]))
            for line in lines:
                self._bring(line, order)
            if self.stanzas[order - 1][0] != kind:
                self.do("sectionType", order, section_type=kind)
        while len(self.stanzas) > len(wanted):
            self.do("removeSection", len(self.stanzas))

    def _shuffle(self, random):
        order, other = (random.randint(1, len(self.stanzas)) for _ in range(2))
        count = len(self.stanzas[order - 1][1])
        if count > 1 and random.random() < 0.5:
            self.do("splitSection", order, line=random.randint(2, count))
        elif order > 1 and random.random() < 0.5:
            self.do("joinSection", order)
        elif self.stanzas[order - 1] != self.stanzas[other - 1]:
            self.do("moveSection", order, to_section=other)

    def _bring(self, line, target):
        for order, (_, lines) in enumerate(self.stanzas, 1):
            if order > target and line in lines:
                return self.do("moveLines", order, line=lines.index(line) + 1, to_section=target)
        return self.do(text(target, *self.stanzas[target - 1][1], line))


def any_stanzas(random):
    """Lines recur, within a stanza and across stanzas, as refrains do."""
    return [
        (random.choice(get_args(SectionType)), random.choices([*DEVANAGARI], k=random.randint(1, 3)))
        for _ in range(random.randint(1, 4))
    ]


def edited_at_random(seed):
    random = Random(seed)
    start, wanted = any_stanzas(random), any_stanzas(random)
    stanzas = [lines for _, lines in start]
    sections = tuple(Section(type=kind, order=n) for n, (kind, _) in enumerate(start, 1))
    editor = Editor(record(*stanzas, more=[in_devanagari(*stanzas)]).but(sections=sections))
    editor.reach(wanted, random)
    return editor, wanted


def test_any_record_becomes_any_other_list_of_sections_and_is_published(desk):
    for seed in range(8):
        editor, wanted = edited_at_random(seed)
        key, basis = f"k{seed}", editor.basis
        desk.give(
            voted(krithi_id=key, score=50, sections=basis.sections, lyric_variants=basis.lyric_variants)
        )
        desk.decide("edit", *editor.changes, krithi_id=key)
        desk.decide("accept", krithi_id=key)
        published = desk.canon[key].composition
        assert [*zip([each.type for each in published.sections], lines_of(published), strict=True)] == wanted
        assert desk.standings[key].standing.review is None


@pytest.mark.parametrize("first", range(0, 150, 50))
def test_any_list_of_sections_is_reached_and_striking_out_any_edit_leaves_a_sound_record(first):
    for seed in range(first, first + 50):
        editor, wanted = edited_at_random(seed)
        assert editor.stanzas == wanted, seed
        at = Random(seed).randrange(len(editor.edits))
        rest = editor.edits[:at] + editor.edits[at + 1 :]
        after = edited(editor.basis, rest)
        orders = [each.order for each in after.sections]
        assert orders == list(range(1, len(orders) + 1)), seed
        assert all(part.section_order in orders for each in after.lyric_variants for part in each.sections)
        assert all(bool(each.places) != bool(each.why_not) for each in landings(editor.basis, rest))
        assert {line for each in lines_of(after) for line in each} <= {*DEVANAGARI}, seed
