"""Edits of a lyric's structure."""

import pytest

from grantha_carnatic.editing import EditError, edited, remade, stranded, with_changes
from grantha_contracts.composition import AttestedMeaning, AttestedNotation, Attribution, NamedRaga
from grantha_contracts.notation import NotationFlag, NotationRow
from grantha_contracts.record import VariantReading
from grantha_contracts.standing import Change
from tests.support.builders import signature, variant
from tests.support.stanzas import (
    DEVANAGARI,
    A,
    B,
    C,
    D,
    E,
    in_devanagari,
    lines_of,
    made,
    marked,
    record,
    text,
)

BY = Attribution(witness_id="w1")


def change(field, order=None, **details):
    return Change(field=field, section_order=order, **{"value": None} | details)


CASES = [
    (change("splitSection", 2, line=2), [[A, B], [C], [D], [E]]),
    (change("splitSection", 2, value="bhootha bhauthika"), [[A, B], [C], [D], [E]]),
    (change("joinSection", 3), [[A, B], [C, D, E]]),
    (change("removeSection", 2), [[A, B], [E]]),
    (change("moveSection", 1, to_section=2), [[C, D], [A, B], [E]]),
    (change("moveSection", 3, to_section=1), [[E], [A, B], [C, D]]),
    (change("moveLines", 1, line=2, to_section=2), [[A], [B, C, D], [E]]),
    (change("moveLines", 2, line=1, to_section=1), [[A, B, C], [D], [E]]),
    (change("moveLines", 1, line=1, to_section=2, to_line=2), [[B], [C, A, D], [E]]),
    (change("moveLines", 2, line=1, to_section=2, to_line=3), [[A, B], [D, C], [E]]),
    (change("moveLines", 2, line=2, to_section=2, to_line=1), [[A, B], [D, C], [E]]),
]


@pytest.mark.parametrize(("asked", "stanzas"), CASES)
def test_a_change_of_structure_applies_in_every_script_however_its_lines_are_wrapped(asked, stanzas):
    unwrapped = in_devanagari([A, B], [C, D], [E], between=" ")
    basis = record([A, B], [C, D], [E], more=[unwrapped])
    after = edited(basis, made(basis, asked))
    assert lines_of(after) == stanzas
    assert [" ".join(each).split() for each in lines_of(after, 1)] == [
        " ".join(map(DEVANAGARI.get, each)).split() for each in stanzas
    ]
    assert all(each.fits for each in after.lyric_variants)


@pytest.mark.parametrize(("asked", "stanzas"), CASES)
def test_a_change_of_structure_follows_its_words_when_the_sections_are_renumbered(asked, stanzas):
    edits = made(record([A, B], [C, D], [E]), asked)
    assert lines_of(edited(record(["nagumōmu ganalēni"], [A, B], [C, D], [E]), edits))[1:] == stanzas


@pytest.mark.parametrize("asked", [each for each, _ in CASES])
def test_a_change_of_structure_strands_among_other_words(asked):
    other = record(["nagumōmu ganalēni"], ["nagarāja dhara nīdu"], ["khagarāju nīyānati"])
    edits = made(record([A, B], [C, D], [E]), asked)
    assert edited(other, edits) == other and len(stranded(other, edits)) == 1


@pytest.mark.parametrize(("asked", "stanzas"), CASES)
def test_a_remade_change_of_structure_quotes_only_the_record_that_remains(asked, stanzas):
    remaining = record([A, B], [C, D], [E]).but(
        lyric_variants=(in_devanagari([A, B], [C, D], [E], witness_id="w2"),)
    )
    edits = made(record([A, B], [C, D], [E], more=remaining.lyric_variants), asked)
    again = remade(remaining, edits)
    assert edited(remaining, again) == edited(remaining, edits) != remaining
    assert not any(word in again[0].model_dump_json() for word in ("w1", *" ".join([A, B, C, D, E]).split()))


def test_removing_a_repeated_stanza_never_takes_its_last_copy():
    edits = made(record([A], [C], [A]), change("removeSection", 3))
    assert lines_of(edited(record([E], [A], [C], [A]), edits)) == [[E], [A], [C]]
    assert "occurs 1 times, not 2" in stranded(record([A], [C]), edits)[0]


def test_a_stanza_that_is_gone_is_not_mistaken_for_one_that_shares_its_refrain():
    first, second = [A, B, C, "rāma"], [A, B, C, "kr̥ṣṇa"]
    edits = made(record([E], first, second), change("removeSection", 3))
    assert "no section has the text" in stranded(record([E], first), edits)[0]


def test_an_added_section_strands_once_the_source_has_one_there():
    edits = made(record([A], [E]), change("addSection", 2, section_type="ANUPALLAVI", value=C))
    assert lines_of(edited(record([B], [A], [E]), edits)) == [[B], [A], [C], [E]]
    assert "another section now stands" in stranded(record([A], [C], [E]), edits)[0]


def test_a_record_without_words_can_be_given_some():
    bare = record().but(lyric_variants=())
    after = edited(bare, made(bare, change("addSection", section_type="PALLAVI", value=A)))
    assert lines_of(after) == [[A]] and after.lyric_variants[0].fits


def row(order, line):
    return NotationRow(swaras=("S",), units=(2,), syllables=(line,), section_order=order)


FULL = record([A, B], [C, D], [E])
FULL = FULL.but(
    lyric_variants=(
        FULL.lyric_variants[0].but(
            variant_readings=(VariantReading(text="bhautikā", section_order=2, lemma="bhautika"),)
        ),
    ),
    meanings=tuple(AttestedMeaning(text=f"of {n}", section_order=n, attribution=BY) for n in (1, 2, 3)),
    ragas=tuple(
        NamedRaga(name=name, id=name, order=n, section=section, line=line)
        for n, (name, section, line) in enumerate([("todi", 1, 0), ("arabhi", 2, 0), ("sri", 2, 1)], 1)
    ),
    notation=(
        AttestedNotation(
            rows=(row(1, A), row(2, C), row(2, D), row(3, E)),
            flags=(NotationFlag(code="swara", row=3, message="foreign"),),
            attribution=BY,
        ),
    ),
)


@pytest.mark.parametrize(
    ("asked", "meanings", "ragas", "rows", "readings"),
    [
        (change("splitSection", 2, line=2), [1, 2, 4], "todi 1 0, arabhi 2 0, sri 3 0", [1, 2, 3, 4], [3]),
        (change("joinSection", 2), [1, 1, 2], "todi 1 0, arabhi 1 2, sri 1 3", [1, 1, 1, 2], [1]),
        (
            change("moveSection", 2, to_section=1),
            [2, 1, 3],
            "arabhi 1 0, sri 1 1, todi 2 0",
            [1, 1, 2, 3],
            [1],
        ),
        (change("removeSection", 2), [1, 2], "todi 1 0, sri 2 0", [1, 2], []),
        (
            change("moveLines", 2, line=2, to_section=3),
            [1, 2, 3],
            "todi 1 0, arabhi 2 0, sri 3 0",
            [1, 2, 3, 3],
            [3],
        ),
    ],
)
def test_meanings_ragas_rows_and_readings_go_with_their_words(asked, meanings, ragas, rows, readings):
    after = edited(FULL, made(FULL, asked))
    (sheet,) = after.notation
    assert [each.section_order for each in after.meanings] == meanings
    assert ", ".join(f"{each.name} {each.section} {each.line}" for each in after.ragas) == ragas
    assert [each.section_order for each in sheet.rows] == rows
    assert sheet.rows[sheet.flags[0].row].syllables == (E,)
    assert [each.section_order for each in after.lyric_variants[0].variant_readings] == readings


@pytest.mark.parametrize(
    ("asked", "marks"),
    [
        (text(1, A, E, B, C), [3, None]),
        (text(1, B, C), [1, None]),
        (text(1, A, B, f"{C} sadā", E), [2, None]),
        (text(1, A, B), [None, None]),
        (change("moveLines", 1, line=1, to_section=2), [1, None]),
        (change("moveLines", 1, line=3, to_section=2), [None, None]),
        (change("moveLines", 1, line=3, to_section=2, to_line=2), [None, 1]),
        (change("splitSection", 1, line=2), [None, 1, None]),
        (change("madhyamakala", 1), [None, None]),
    ],
)
def test_a_madhyamakala_mark_stays_on_its_line(asked, marks):
    basis = marked(record([A, B, C], [D]), 1, 2)
    after = edited(basis, made(basis, asked)).lyric_variants[0]
    assert [each.madhyamakala_line for each in after.sections] == marks


def test_a_madhyamakala_is_marked_in_every_script_with_a_line_break_where_one_is_needed():
    basis = record([A, B], more=[in_devanagari([A, B], between=" ")])
    after = edited(basis, made(basis, change("madhyamakala", 1, line=2)))
    assert [each.sections[0].madhyamakala_line for each in after.lyric_variants] == [1, 1]
    assert lines_of(after, 1) == [[DEVANAGARI[A], DEVANAGARI[B]]]


def test_a_correction_keeps_flagging_its_own_stanza_after_the_sections_move():
    basis = record([A], [C], more=[in_devanagari([A], [C])])
    edits = made(
        basis, text(2, "bhūtādi saṁsevita śaraṇaṁ"), change("moveSection", 2, to_section=1), text(2, B)
    )
    assert lines_of(edited(basis, edits)) == [["bhūtādi saṁsevita śaraṇaṁ"], [B]]
    assert edited(basis, edits[:2]).lyric_variants[1].disagrees_at == (1,)


def test_an_edit_that_another_builds_on_is_reverted_only_after_that_one():
    basis = record([A, B], [C])
    edits = made(basis, change("splitSection", 1, line=2), change("removeSection", 2))
    with pytest.raises(EditError, match=r"the removal of .* builds on it"):
        with_changes(basis, edits, [change("splitSection", revert=True)], signature())
    undoing = [change("removeSection", revert=True), change("splitSection", revert=True, edit_number=1)]
    assert with_changes(basis, edits, undoing, signature()) == ()


def test_an_unplaced_passage_is_placed_in_every_script_or_dropped():
    extra = [
        variant([A], unplaced=(C,), fits=False),
        in_devanagari([A], unplaced=(DEVANAGARI[C],), fits=False),
    ]
    basis = record([A]).but(lyric_variants=tuple(extra))
    placed = edited(
        basis, made(basis, change("addSection", section_type="CHARANAM"), change("placePassage", 2))
    )
    dropped = edited(basis, made(basis, change("dropPassage")))
    assert (lines_of(placed, 1), lines_of(dropped, 1)) == (
        [[DEVANAGARI[A]], [DEVANAGARI[C]]],
        [[DEVANAGARI[A]]],
    )
    assert all(each.fits for each in (*placed.lyric_variants, *dropped.lyric_variants))


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ([change("splitSection", 1, line=1)], "already begins there"),
        ([change("splitSection", 1, line=7)], "no line 7"),
        ([change("splitSection", 1, value="nagumōmu")], "nowhere"),
        ([change("joinSection", 1)], "none before it"),
        ([change("moveLines", 1, line=2, last_line=1, to_section=2)], "no words from line 2"),
        ([change("moveLines", 1, line=1)], "say which section"),
        ([change("addSection", 9, section_type="OTHER")], "no place for a section 9"),
        ([change("sectionType", 1)], "say which type"),
        ([change("removeSection", 1), change("removeSection", 1)], "only section"),
        ([change("dropPassage")], "no unplaced passage"),
        ([], "changes nothing"),
        ([text(2, C)], "changes nothing"),
        ([change("title", value="vātāpi gaṇapatim")], "changes nothing"),
        ([change("alternateTitle", value="")], "changes nothing"),
        ([change("language", value="Sanskrit")], "changes nothing"),
        ([change("boundary", 2, value=C)], "changes nothing"),
        ([change("sectionType", 1, section_type="CHARANAM")], "changes nothing"),
        ([change("madhyamakala", 1)], "changes nothing"),
        ([change("takeWitness", witness_id="w1")], "changes nothing"),
        ([change("moveLines", 1, line=1, to_section=1, to_line=2)], "changes nothing"),
        ([change("moveSection", 1, to_section=2)] * 2, "changes nothing"),
    ],
)
def test_a_change_that_is_impossible_or_comes_to_nothing_is_refused(changes, why):
    with pytest.raises(EditError, match=why):
        made(record([A, B], [C]), *changes)


def test_a_split_cuts_a_text_that_goes_on_in_other_words_and_leaves_one_that_stops_short_unfit():
    others = variant([f"{A}\nnagumōmu ganalēni"], "w2", primary=False), variant([A], "w3", primary=False)
    basis = record([A, B], more=others)
    after = edited(basis, made(basis, change("splitSection", 1, line=2)))
    assert lines_of(after, 1) == [[A], ["nagumōmu ganalēni"]]
    assert [each.fits for each in after.lyric_variants] == [True, True, False]
