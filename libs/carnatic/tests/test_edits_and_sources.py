"""Edits among several witnesses, and of what is not the lyric."""

import pytest

from grantha_carnatic.editing import EditError, edited, remade, stranded, with_changes, with_suggestions
from grantha_carnatic.editing.notation import rows_in, typed
from grantha_carnatic.names.naming import BadName, known_as
from grantha_carnatic.names.reference import reference_with
from grantha_carnatic.text.generating import generate_scripts
from grantha_contracts.composition import AttestedNotation, Attribution, Tag
from grantha_contracts.lore import Lore
from grantha_contracts.notation import NotationFlag
from grantha_contracts.standing import Change, Edit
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

THEIRS = "bhūta bhautika prapañca bharaṇaṁ"
OTHER = variant([f"{A}\n{B}", f"{C}\n{THEIRS}", E], "w2", primary=False)
MISPLACED = record([A], [B, C, D], [E], more=[in_devanagari([A], [B, C, D], [E]), OTHER])


def take(order=None):
    return Change(field="takeWitness", value=None, witness_id="w2", section_order=order)


def test_taking_a_witness_makes_it_the_primary_text_and_mends_the_misplaced_line_in_every_other():
    after = edited(MISPLACED, made(MISPLACED, take()))
    assert [(each.attribution.witness_id, each.primary) for each in after.lyric_variants] == [
        ("w2", True),
        ("w1", False),
        ("w1", True),
    ]
    assert lines_of(after, 1) == [[A, B], [C, D], [E]]
    assert lines_of(after, 2)[0] == [DEVANAGARI[A], DEVANAGARI[B]]


def test_taking_one_section_neither_loses_nor_doubles_a_line_and_names_the_witness():
    assert lines_of(edited(MISPLACED, made(MISPLACED, take(1)))) == [[A, B], [C, D], [E]]
    after = edited(MISPLACED, edits := made(MISPLACED, take(2)))
    assert lines_of(after) == [[A, B], [C, THEIRS], [E]]
    assert {
        each.other_witness_ids for each in (after.lyric_variants[0], *generate_scripts(after).variants)
    } == {("w2",)}
    assert "bharaṇaṁ" not in edits[0].model_dump_json()


def test_a_taken_section_and_its_correction_go_when_their_witness_does():
    edits = made(MISPLACED, take(2), text(2, "bhūtādi saṁsevita śaraṇaṁ", THEIRS))
    remaining = record([A], [B, C, D], [E])
    assert "its witness gives no lyric" in stranded(remaining, edits)[0]
    assert "bharaṇaṁ" not in edited(remaining, edits).model_dump_json()
    assert "bharaṇaṁ" not in "".join(each.model_dump_json() for each in remade(remaining, edits))


def test_a_correction_carries_only_the_curators_own_words_to_another_text():
    stanza = " ".join([A, B, C, D, E])
    edits = made(record([f"{stanza} śrī"]), text(1, f"{stanza} śrī".replace("caraṇaṁ", "śaraṇaṁ")))
    assert lines_of(edited(record([stanza]), edits)) == [[stanza.replace("caraṇaṁ", "śaraṇaṁ")]]
    assert stranded(record([stanza]), made(record([f"{stanza} śrī"]), text(1, f"{stanza} śrīḥ param")))


def test_a_text_that_is_not_primary_is_corrected_by_naming_its_witness():
    edits = made(MISPLACED, text(3, f"{E} pūjitaṁ", witness_id="w2"))
    after = edited(MISPLACED, edits)
    assert (lines_of(after)[2], lines_of(after, 2)[2]) == ([E], [f"{E} pūjitaṁ"])
    assert "no lyric in latin from the witness w2" in stranded(record([A], [E]), edits)[0]


def test_corrections_of_different_lines_apply_apart_and_are_reverted_together():
    basis, mended = record([A, B, C]), f"{A} mudā"
    edits = made(basis, text(1, f"{A} sadā", B, C), text(1, mended, B, C), text(1, mended, B, f"{C} śrī"))
    assert lines_of(edited(record([A, B]), edits)) == [[mended, B]] and len(edits) == 2
    assert with_changes(basis, edits, [text(1, revert=True)], signature()) == ()


def test_a_correction_that_an_earlier_release_stored_gives_what_it_gave():
    stored = Edit(**dict(text(1, A, E, B)), before=f"{A}\n{B}", signature=signature())
    (part,) = edited(marked(record([A, B]), 1, 1), [stored]).lyric_variants[0].sections
    assert (part.text, part.madhyamakala_line) == (f"{A}\n{E}\n{B}", None)


def test_a_curators_tags_take_the_place_of_the_suggested_ones():
    lore = Lore(tags=(Tag(category="bhava", name="Meditation", attribution=Attribution(method="cue")),))
    for value, names in (("surrender; kshetra: Tiruvarur", ["Surrender", "Tiruvarur"]), ("", [])):
        after = edited(MISPLACED, made(MISPLACED, Change(field="tags", value=value)))
        assert [each.name for each in with_suggestions(after, lore).tags] == names
    with pytest.raises(EditError, match="'Jolly' is no tag"):
        made(MISPLACED, Change(field="tags", value="Jolly"))


WHOLE, SHORT = "G=vā ; R=tā s/2 n/2 Ṡ*3=pi , ||", "G=ga ; R=ṇa ||"
NOTATED = record([A]).but(
    notation=(
        AttestedNotation(
            rows=tuple(rows_in(f"{WHOLE}\n{SHORT}")),
            angas=(1, 2),
            flags=(NotationFlag(code="length", row=1, message="too short"),),
            attribution=Attribution(witness_id="w1"),
        ),
    )
)


def test_a_row_is_found_by_its_notes_and_its_length_is_checked_again():
    mended = "G=ga ; R=ṇa S S S ||"
    edits = made(
        NOTATED,
        Change(field="notationRow", row=2, value=mended),
        Change(field="notationRow", row=1, value=""),
    )
    (sheet,) = NOTATED.notation
    (after,) = edited(NOTATED.but(notation=(sheet.but(rows=sheet.rows[::-1]),)), edits).notation
    assert ([typed(each) for each in after.rows], after.flags, after.avartanams) == ([mended], (), 1)
    assert (after.attribution.witness_id, after.attribution.curator) == ("w1", "curator")
    assert len(stranded(record([A]), edits)) == 2


def test_a_notations_version_and_count_can_be_stated():
    changes = Change(field="notationVersion", value="As taught by my guru"), Change(field="nadai", value="2")
    (after,) = edited(NOTATED, made(NOTATED, *changes)).notation
    assert (after.version, after.nadai, [each.row for each in after.flags]) == (
        "As taught by my guru",
        2,
        [0],
    )


@pytest.mark.parametrize(
    ("field", "value", "why"),
    [
        ("notationRow", "G X", "'X' is no note"),
        ("kalai", "3", "is no kalai"),
        ("eduppu", "nan", "is no eduppu"),
    ],
)
def test_what_is_no_notation_is_refused(field, value, why):
    with pytest.raises(EditError, match=why):
        made(NOTATED, Change(field=field, row=1, value=value))


@pytest.mark.parametrize(
    ("kind", "asked", "recorded"),
    [
        ("tala", "Adi (2 kalai)", "Adi (2 kalai)"),
        ("tala", "aadi, 2 kalai, tisra nadai", "Adi (2 kalai, tisra nadai)"),
        ("tala", "Adi (rendu kalai, Khanda gathi)", "Adi (2 kalai, khanda nadai)"),
        ("tala", "Adi (chatusra nadai)", "Adi (chaturasra nadai)"),
        ("tala", "mishra jhampa", "Misra Jhampa"),
        ("tala", "adi", "Adi"),
        ("raga", "Kalyani (Mechakalyani)", "Kalyani"),
        ("raga", "Todi (8)", "Todi"),
    ],
)
def test_a_name_is_recorded_with_all_that_it_says(kind, asked, recorded):
    assert known_as(reference_with(), kind, asked)[0] == recorded


@pytest.mark.parametrize(
    ("kind", "asked"),
    [("composer", "Tyagaraja (attributed)"), ("raga", "Todi (45)"), ("tala", "Adi (atita eduppu)")],
)
def test_a_name_with_a_remark_that_would_be_lost_is_refused(kind, asked):
    with pytest.raises(BadName, match="and lose"):
        known_as(reference_with(), kind, asked)


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        ("Adi (7 kalai)", "'7 kalai' is no kalai or nadai; a kalai is one of 1, 2, 4, 8"),
        ("Adi (0 kalai)", "is no kalai"),
        ("Adi (2 kalyani)", "is no kalai"),
        ("Adi (slow nadai)", "a nadai one of tisra"),
        ("Adi (2 kalai, 4 kalai)", "more than one"),
    ],
)
def test_a_tala_with_a_kalai_or_nadai_that_cannot_be_is_refused(asked, why):
    with pytest.raises(BadName, match=why):
        known_as(reference_with(), "tala", asked)


@pytest.mark.parametrize("asked", ["pada varnam", "Thana Varnam", "பத வர்ணம்", "varnam?", "varnam 2"])
def test_a_form_of_which_a_part_would_be_lost_is_refused(asked):
    with pytest.raises(EditError, match="would be recorded as varnam, and lose"):
        made(NOTATED, Change(field="musicalForm", value=asked))


def test_every_known_name_can_be_typed_as_it_is_recorded():
    reference = reference_with()
    for kind in ("composer", "raga", "tala", "deity"):
        for each in reference.entities(kind):
            assert known_as(reference, kind, each.id) == (each.name, each)
            assert (
                reference.resolve(kind, each.name).entity != each
                or known_as(reference, kind, each.name)[1] == each
            )
