"""Undoes OpenType shaping. A PDF's Unicode map often omits or misstates the glyphs of conjuncts."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from fontTools import agl
from fontTools.ttLib import TTFont

from grantha_extractor.formats.pdf.logical_order import KANNADA_REPHA, LEADING_RA, REPHA

_DISPLACED = {("rphf", "र्"): REPHA, ("rphf", "ರ್"): KANNADA_REPHA, ("pref", "്ര"): LEADING_RA}
_SUBJOINING = {"blwf", "pstf", "pref"}
# The first OpenType specification put a subjoined consonant before its virama.
_VIRAMA_LAST = re.compile("([क-हక-హಕ-ಹക-ഹ])([्్್്])$")
_VIRAMA_LAST_IN_CONJUNCT = re.compile("(?<=[క-హಕ-ಹ])([క-హಕ-ಹ])([్್])$")
_MARKS = {REPHA: re.compile("र्|reph"), "ं": re.compile("ं|anusvara"), "ँ": re.compile("ँ|candrabindu")}


class _Substitution(NamedTuple):
    features: set[str]
    """It is empty for a lookup that only other lookups call, in context."""
    sources: Sequence[str]
    glyph: str


def glyph_texts(program: bytes) -> dict[int, str]:
    """The characters from which the font makes each glyph; empty if it has lost those tables."""
    try:
        font = TTFont(io.BytesIO(program))
        letters = {glyph: chr(code) for code, glyph in sorted(font.getBestCmap().items(), reverse=True)}
        substitutions = list(_substitutions(font["GSUB"].table))
    except Exception:  # fontTools reports a missing or cut table with any exception at all
        return {}
    letters = {glyph: text for glyph, text in letters.items() if not "\ue000" <= text <= "\uf8ff"}
    texts = _derived(letters, substitutions)
    if fused := _fused_signs(font.getGlyphOrder(), substitutions, texts):
        texts = _derived(fused | letters, substitutions)
    return {font.getGlyphID(glyph): text for glyph, text in texts.items()}


def _derived(letters: dict[str, str], substitutions: list[_Substitution]) -> dict[str, str]:
    """The text of every glyph that substitutions make. Contextual lookups go last, as they may mislead."""
    texts = dict(letters)
    sure = [each for each in substitutions if each.features or letters.keys().isdisjoint(each.sources)]
    for tier in sure, substitutions:
        known = 0
        while known < (known := len(texts)):
            for features, sources, glyph in tier:
                if glyph not in texts and all(source in texts for source in sources):
                    texts[glyph] = _spelt("".join(texts[source] for source in sources), features)
    return texts


def _spelt(text: str, features: set[str]) -> str:
    text = (_VIRAMA_LAST if features & _SUBJOINING else _VIRAMA_LAST_IN_CONJUNCT).sub(r"\2\1", text)
    for feature in features:
        text = _DISPLACED.get((feature, text), text)
    return text.replace("््र", "्र्")


def _fused_signs(
    names: list[str], substitutions: list[_Substitution], texts: dict[str, str]
) -> dict[str, str]:
    """The sign ि may take in a mark from across its cluster, and leave a null glyph in the mark's place.

    The substitutions then show only the sign, but the glyph's name shows both.
    """
    fused = {}
    for name in names:
        if texts.get(name) == "ि":
            spelling = agl.toUnicode(name) + name
            fused[name] = "ि" + "".join(mark for mark, named in _MARKS.items() if named.search(spelling))
    if set(fused.values()) <= {"ि"}:
        return {}
    erased = defaultdict(set)
    for _, (source, *others), glyph in substitutions:
        if not others and texts.get(source) in _MARKS:
            erased[glyph].add(texts[source])
    return fused | {glyph: "" for glyph, marks in erased.items() if marks == _MARKS.keys()}


def _substitutions(gsub: Any) -> Iterator[_Substitution]:
    lookups = [[getattr(t, "ExtSubTable", t) for t in lookup.SubTable] for lookup in gsub.LookupList.Lookup]
    features: list[set[str]] = [set() for _ in lookups]
    for record in gsub.FeatureList.FeatureRecord:
        for index in record.Feature.LookupListIndex:
            features[index].add(record.FeatureTag)
    for tags, lookup in zip(features, lookups, strict=True):
        for table in lookup:
            for first, ligatures in getattr(table, "ligatures", {}).items():
                for ligature in ligatures:
                    yield _Substitution(tags, [first, *ligature.Component], ligature.LigGlyph)
            for source, result in getattr(table, "mapping", {}).items():
                if isinstance(result, str):
                    yield _Substitution(tags, [source], result)
                elif result:
                    yield _Substitution(tags, [source], result[0])
