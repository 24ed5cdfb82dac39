"""Indic text, from the order in which its glyphs are drawn to the order in which it is spelt."""

import re
import unicodedata

UNKNOWN = "\ufffd"
VIRAMA = "्"
# Noncharacters, which no document holds, stand for glyphs that are known to be drawn out of order.
LEADING_I = "\ufdd0"
REPHA = "\ufdd1"
KANNADA_REPHA = "\ufdd2"
LEADING_RA = "\ufdd3"

FIRST_STAND_IN = 0xF0000
"""Private characters from here on stand for glyphs that are yet to be learnt, most of them conjuncts."""

_CONSONANT = "[क-ह\u0958-\u095fக-ஹక-హಕ-ಹക-ഺ\U000f0000-\U000ffffd]"
_VIRAMAS = "[्్್്]"
_CLUSTER = f"{_CONSONANT}़?(?:{_VIRAMAS}\u200d?{_CONSONANT}़?)*"
_VOWEL_SIGNS = "ा-ौॢॣా-ౌౕౖಾ-ೌೕೖാ-ൌൗ"
_SIGNS = f"{_VOWEL_SIGNS}ँं"
_LEADING = "िெேைെേൈ"
_AFTER_NO_CONSONANT = re.compile(f"[{_LEADING}](?<!{_CONSONANT}.)(?<!़.)")
_BEFORE_NO_CONSONANT = re.compile(f"[{_LEADING}](?![{LEADING_RA}{REPHA}ँंെ]*{_CONSONANT})")
_LEADING_SIGN = re.compile(f"(െെ|[{_LEADING}])([{REPHA}ँं]*)({_CLUSTER})")
_INDIC = re.compile(f"[\u0900-\u0d7f{LEADING_I}-{LEADING_RA}]")
_BUILT_UP = {
    "ाॅ": "ॉ",
    "ाे": "ो",
    "ाै": "ौ",
    "अा": "आ",
    "अो": "ओ",
    "अौ": "औ",
    "अॉ": "ऑ",
    "एे": "ऐ",
    f"इ{REPHA}": "ई",
    "െെ": "ൈ",
    "््": "्",
    # Under a vowel sign or a dot, a Tamil ர loses its tail, and some fonts then draw it with the glyph of ா.
    **{
        f"{seen}{sign}": f"{first}ர{sign}"
        for seen, first in (("ா", ""), ("ொ", "ெ"), ("ோ", "ே"))
        for sign in "ிீ்"
    },
}
_REPHAS = {REPHA: "र्", KANNADA_REPHA: "ರ್"}
# A repha goes back before its syllable, so it is moved in the reversed text, where it leads its pattern.
_SYLLABLE_REVERSED = f"[{_SIGNS}]*़?{_CONSONANT}(?:\u200d?{_VIRAMAS}़?{_CONSONANT})*"
_REACH = {mark: re.compile(f"{mark}({_CLUSTER}|)") for mark in (LEADING_I, LEADING_RA)}
_REACH |= {mark: re.compile(f"{mark}({_SYLLABLE_REVERSED}|)") for mark in _REPHAS}
_SPACED_SIGN = re.compile(f" (?=[{_SIGNS}ாீ-ூ]|{_VIRAMAS})")
_SIGN_BEFORE_SUBJOINED = re.compile(f"([{_SIGNS}{REPHA}][{_SIGNS}{REPHA}]*+)((?:{_VIRAMAS}{_CONSONANT})+)")
_NASAL_BEFORE_SIGN = re.compile(f"([ँं])([{_VOWEL_SIGNS}]+)")


def in_logical_order(page: str) -> str:
    """A page's text in spelling order and NFC. The order is judged by the page, as a word seldom shows it."""
    if _INDIC.search(page):
        unborne = len(_AFTER_NO_CONSONANT.findall(page))
        is_as_drawn = unborne and unborne > len(_BEFORE_NO_CONSONANT.findall(page))
        page = _moved_after(page, LEADING_RA, "്ര")
        if is_as_drawn:
            page = _LEADING_SIGN.sub(r"\3\1\2", page)
        page = _SPACED_SIGN.sub("", page)
        for parts, whole in _BUILT_UP.items():
            if parts[1] in page and parts[0] in page:  # one character is far quicker to look for
                page = page.replace(parts, whole)
        page = _moved_after(_SIGN_BEFORE_SUBJOINED.sub(_swapped, page), LEADING_I, "ि")
        for mark, repha in _REPHAS.items():
            if mark in page:
                page = _moved_after(page[::-1], mark, repha[::-1])[::-1]
        page = _NASAL_BEFORE_SIGN.sub(_swapped, page)
    return unicodedata.normalize("NFC", page)


def _moved_after(text: str, mark: str, letters: str) -> str:
    if mark not in text:
        return text
    pieces = _REACH[mark].split(text)
    pieces[1::2] = [reach + letters for reach in pieces[1::2]]
    return "".join(pieces)


def _swapped(found: re.Match[str]) -> str:
    return found[2] + found[1]
