import pytest

from grantha_carnatic.editing import EditError, edited, stranded
from grantha_carnatic.names.reference import Reference
from grantha_contracts.composition import NamedRaga
from grantha_contracts.standing import Change
from tests.support.builders import composition, variant
from tests.support.stanzas import A, B, C, D, made, record, text


def boundary(order, words):
    return Change(field="boundary", section_order=order, value=words)


def lyric(basis, edits, at=0):
    assert stranded(basis, edits) == []
    return [each.text.split("\n") for each in edited(basis, edits).lyric_variants[at].sections]


@pytest.mark.parametrize(
    "stanzas",
    [[[A], [B], [C], [D]], [[A, B, C, D]], [[C, D], [A, B]], [[A], [B, C, D]], [[A, B], [C, D, "śrī rāma"]]],
)
def test_a_corrected_line_is_found_however_the_sections_are_cut(stanzas):
    edits = made(record([A, B], [C, D]), text(2, "bhūtādi saṁsevita śaraṇaṁ", D))
    mended = [[line.replace("caraṇaṁ", "śaraṇaṁ") for line in each] for each in stanzas]
    assert lyric(record(*stanzas), edits) == mended


def test_a_source_that_makes_the_same_correction_changes_nothing():
    edits = made(record([A], [C]), text(2, C, D))
    assert lyric(record([A], [C, D]), edits) == [[A], [C, D]]
    assert lyric(record([A, C, D]), edits) == [[A, C, D]]


def test_text_typed_for_a_missing_section_never_replaces_another_stanza():
    gapped = record([A], [B]).but(lyric_variants=(variant([A], fits=False),))
    edits = made(gapped, text(2, C))
    assert "has no empty charanam there" in stranded(record([A], [D]), edits)[0]
    assert lyric(record([A], [C]), edits) == [[A], [C]]


def test_a_boundary_moves_in_every_script_and_holds_when_the_source_mends_it():
    devanagari = variant(["वातापि गणपतिं भजे", "वारणास्यं वरप्रदं\nभूतादि संसेवित चरणं"], script="devanagari")
    basis = record([A], [B, C], more=[devanagari])
    edits = made(basis, boundary(2, "bhoothaadi samsevitha"))
    assert lyric(basis, edits) == lyric(record([A, B], [C]), edits) == [[A, B], [C]]
    assert lyric(basis, edits, 1)[1] == ["भूतादि संसेवित चरणं"]
    assert lyric(record([D], [A], [B, C]), edits) == [[D], [A, B], [C]]


def test_a_boundary_keeps_the_madhyamakala_on_its_line():
    basis = record([A, B], [C, D])
    (lead,) = basis.lyric_variants
    basis = basis.but(
        lyric_variants=(lead.but(sections=(lead.sections[0], lead.sections[1].but(madhyamakala_line=1))),)
    )
    assert edited(basis, made(basis, boundary(2, B))).lyric_variants[0].sections[1].madhyamakala_line == 2


def test_corrections_before_and_after_a_boundary_all_hold():
    basis = record([A], [B, C])
    edits = made(basis, text(2, f"{B} śrī", C), boundary(2, C), text(2, f"{C} sadā"))
    assert lyric(basis, edits) == [[A, f"{B} śrī"], [f"{C} sadā"]]


def test_a_meaning_follows_its_stanza_and_a_language_is_every_texts():
    changes = (
        Change(field="meaning", section_order=2, value="Served by all."),
        Change(field="language", value="Telugu"),
    )
    after = edited(record([A], [B], [C]), made(record([A], [C]), *changes))
    assert [(each.section_order, each.text) for each in after.meanings] == [(3, "Served by all.")]
    assert (after.lyric_variants[0].language, after.provenance["language"].curator) == ("te", "curator")


RAGAMALIKA = composition(
    ragas=tuple(
        NamedRaga(name=each, id=each, order=n, section=n) for n, each in enumerate(["todi", "arabhi"], 1)
    )
)


def test_one_raga_of_a_ragamalika_is_replaced_in_its_place():
    entities = tuple(Reference().entity("raga", each) for each in ("todi", "saveri", "arabhi"))
    for named, sections in [(entities[:2], [1, 2]), (entities, [1, None, 2])]:
        ragas = edited(RAGAMALIKA, made(RAGAMALIKA, Change(field="ragas", value="…", entities=named))).ragas
        assert [(each.id, each.section) for each in ragas] == [
            *zip([e.id for e in named], sections, strict=True)
        ]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (Change(field="raga", value="Todi"), "a ragamalika of 2"),
        (Change(field="language", value="Klingon"), "no language"),
        (boundary(1, A), "the first section"),
        (boundary(2, "nagumōmu ganalēni"), "is in neither"),
        (Change(field="meaning", section_order=5, value="x"), "no section 5"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(change, why):
    with pytest.raises(EditError, match=why):
        made(RAGAMALIKA, change)


def test_a_correction_of_a_line_that_stanzas_share_does_not_pass_to_the_other():
    edits = made(record([A, D], [C, D]), text(2, C, f"{D} bharaṇaṁ"))
    assert lyric(record([B], [A, D], [C, D, B]), edits)[1:] == [[A, D], [C, f"{D} bharaṇaṁ", B]]
    assert "no section has the text" in stranded(record([A, D]), edits)[0]


def test_a_meaning_stays_with_its_first_line_when_its_stanza_is_cut():
    edits = made(record([A], [B, C, D]), Change(field="meaning", section_order=2, value="Giver of boons."))
    assert edited(record([A, B], [C], [D]), edits).meanings[0].section_order == 1
