"""Musical forms, by the sound of their names and by the shape of a song."""

import re
from collections.abc import Sequence

from grantha_carnatic.text.scripts import sound
from grantha_contracts.record import SectionType

_VARNAMS = "tana|pata|taru|cauka"
FORMS = {
    "SWARAJATHI": "svaracati",
    "JATISWARAM": "catisvaram?",
    "VARNAM": f"(?:{_VARNAMS})?varnam?",
    "PADAM": "patam",
    "JAVALI": "cavali",
    "TILLANA": "tilana",
    "GITAM": "kitam",
    "NOTTUSVARA": "notusvaram?(?:saityam?)?",
    "BHAJAN": "pacan",
    "ASHTAPADI": "astapati",
    "KRITHI": "kr[iu]?ti|kirtan(?:am?|ai|e)",
}
_FORM = re.compile("|".join(f"(?P<{form}>{name})" for form, name in FORMS.items()))
LIKE_KRITHIS = ("VARNAM", "SWARAJATHI", "PADAM", "JAVALI", "TILLANA")
"""The forms that may be printed with just the sections of a krithi."""
_SWARAS = {"CHITTASWARAM", "SWARA_SAHITYA", "SOLKATTU_SWARA"}
_KRITHI_PARTS = {"PALLAVI", "ANUPALLAVI", "CHARANAM", "SAMASHTI_CHARANAM", *_SWARAS}
_DRUMMED = re.compile(r"(?:t[aio]m|t?ti?r[aiu]|t[aiu]|n[ai]|u|la)+")
_OF_A_TILLANA = re.compile("tilana|ti?rana|tarata|tim ?t")
_ONE_LINE, _SHARE_OF_A_SECTION = 36, 0.65


def form_named(name: str) -> str | None:
    found = _FORM.fullmatch(sound(name))
    return found.lastgroup if found else None


def says_more_than_a_form(name: str) -> bool:
    """Whether it has a kind of varnam, a number or a sign such as `?`, all of which `form_named` ignores."""
    return bool(re.match(f"(?:{_VARNAMS})varna", sound(name)) or re.search(r"[\d?*()]", name))


def form_shown(kinds: Sequence[SectionType]) -> str:
    """The form that has these sections."""
    has = set(kinds)
    if has & {"ETTUGADA_SWARA", "ETTUGADA_SAHITYA"} or {"MUKTAYI_SWARA", "CHARANAM"} <= has:
        return "VARNAM"
    if has == {"PALLAVI", "SWARA_SAHITYA"} and len(kinds) > 3:
        return "SWARAJATHI"
    is_whole = {"PALLAVI", "SAMASHTI_CHARANAM"} <= has or {"PALLAVI", "ANUPALLAVI", "CHARANAM"} <= has
    return "KRITHI" if is_whole and has <= _KRITHI_PARTS else "UNESTABLISHED"


def form_suggested(title: str, sections: Sequence[tuple[SectionType, str]]) -> str | None:
    """A tillana or a varnam whose headings are those of a krithi, told by its words."""
    if form_named(title.partition(" ")[0]) == "TILLANA" or (sections and _is_drummed(sections[0][1])):
        return "TILLANA"
    worded = [(kind, text) for kind, text in sections if kind not in _SWARAS]
    if [kind for kind, _ in worded] != ["PALLAVI", "ANUPALLAVI", "CHARANAM"]:
        return None
    # A krithi's charanam is its longest part. A varnam's is one line, to which each swara passage returns.
    pallavi, anupallavi, charanam = (len(sound(text)) for _, text in worded)
    return "VARNAM" if charanam <= min(_ONE_LINE, _SHARE_OF_A_SECTION * min(pallavi, anupallavi)) else None


def _is_drummed(pallavi: str) -> bool:
    """Whether nearly all its words are syllables of rhythm, such as `dhIm tana dhiranA`."""
    words = [heard for word in pallavi.split()[:12] if (heard := sound(word)[:30])]
    drummed = sum(bool(_DRUMMED.fullmatch(word)) for word in words)
    return len(words) > 3 and drummed >= 0.8 * len(words) and bool(_OF_A_TILLANA.search(" ".join(words)))
