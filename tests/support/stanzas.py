"""Records made of a few lines of one krithi, for tests of editing."""

from grantha_carnatic.editing import with_changes
from grantha_contracts.record import Section
from grantha_contracts.standing import Change
from tests.support.builders import composition, signature, variant, witness_ref

DEVANAGARI = {
    "vātāpi gaṇapatiṁ bhaje": "वातापि गणपतिं भजे",
    "vāraṇāsyaṁ varapradaṁ": "वारणास्यं वरप्रदं",
    "bhūtādi saṁsevita caraṇaṁ": "भूतादि संसेवित चरणं",
    "bhūta bhautika prapañca": "भूत भौतिक प्रपञ्च",
    "purā kumbha sambhava munivara": "पुरा कुम्भ सम्भव मुनिवर",
}
A, B, C, D, E = DEVANAGARI


def record(*stanzas, more=()):
    lyrics = (variant(["\n".join(each) for each in stanzas]), *more)
    return composition(
        sections=tuple(Section(type="CHARANAM", order=n) for n in range(1, len(stanzas) + 1)),
        lyric_variants=lyrics,
        witnesses=tuple(map(witness_ref, dict.fromkeys(each.attribution.witness_id for each in lyrics))),
    )


def in_devanagari(*stanzas, between="\n", **changes):
    return variant(
        [between.join(map(DEVANAGARI.get, each)) for each in stanzas], script="devanagari", **changes
    )


def marked(basis, order, line):
    """With a madhyamakala passage from that line, counted from 0."""
    lead, *rest = basis.lyric_variants
    parts = tuple(
        each.but(madhyamakala_line=line) if each.section_order == order else each for each in lead.sections
    )
    return basis.but(lyric_variants=(lead.but(sections=parts), *rest))


def lines_of(basis, at=0):
    return [each.text.split("\n") for each in basis.lyric_variants[at].sections]


def made(basis, *changes):
    return with_changes(basis, (), changes, signature())


def text(order, *lines, **details):
    return Change(field="text", section_order=order, value="\n".join(lines), **{"script": "latin"} | details)
