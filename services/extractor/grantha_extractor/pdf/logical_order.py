"""Indic text, from the order in which its glyphs are drawn to the order in which it is spelt."""

import re
import unicodedata
from collections.abc import Callable

UNKNOWN = "\ufffd"
VIRAMA = "्"
# Noncharacters, which no document holds, stand for glyphs that are known to be drawn out of order.
LEADING_I = "\ufdd0"
REPHA = "\ufdd1"
KANNADA_REPHA = "\ufdd2"
LEADING_RA = "\ufdd3"

_CONSONANT = "[क-ह\u0958-\u095fக-ஹక-హಕ-ಹക-ഺ]"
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
    "अा": "आ",
    "अो": "ओ",
    "अौ": "औ",
    "आॅ": "ऑ",
    "ाॅ": "ॉ",
    "ाे": "ो",
    "ाै": "ौ",
    "एे": "ऐ",
    f"इ{REPHA}": "ई",
    "െെ": "ൈ",
    "््": "्",
}
_MOVES: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], str]], ...] = (
    (re.compile(f" ([{_SIGNS}]|{_VIRAMAS})"), lambda found: found[1]),
    # A subjoined consonant that is drawn after the vowel sign.
    (
        re.compile(f"([{_SIGNS}{REPHA}]+)((?:{_VIRAMAS}{_CONSONANT})+)"),
        lambda found: found[2] + found[1],
    ),
    (re.compile(f"{LEADING_I}({_CLUSTER})"), lambda found: found[1] + "ि"),
    (re.compile(f"({_CLUSTER}[{_SIGNS}]*){REPHA}"), lambda found: "र्" + found[1]),
    (re.compile(f"({_CLUSTER}[{_SIGNS}]*){KANNADA_REPHA}"), lambda found: "ರ್" + found[1]),
    (re.compile(f"([ँं])([{_VOWEL_SIGNS}]+)"), lambda found: found[2] + found[1]),
)
_STRANDED = {LEADING_I: "ि", REPHA: "र्", KANNADA_REPHA: "ರ್", LEADING_RA: "്ര"}
_RA_BEFORE_CLUSTER = re.compile(f"{LEADING_RA}({_CLUSTER})")


def in_logical_order(page: str) -> str:
    """A page's text in NFC. It is judged whole, since one word seldom shows which order it is in."""
    if _INDIC.search(page):
        drawn_order = len(_AFTER_NO_CONSONANT.findall(page)) > len(_BEFORE_NO_CONSONANT.findall(page))
        page = _RA_BEFORE_CLUSTER.sub(r"\1്ര", page)
        if drawn_order:
            page = _LEADING_SIGN.sub(r"\3\1\2", page)
        for parts, whole in _BUILT_UP.items():
            page = page.replace(parts, whole)
        for pattern, move in _MOVES:
            page = pattern.sub(move, page)
        for mark, text in _STRANDED.items():
            page = page.replace(mark, text)
    return unicodedata.normalize("NFC", page)
