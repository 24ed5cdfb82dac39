"""Musical forms, by the sound of their names."""

import re

from grantha_carnatic.text.scripts import sound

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


def form_named(name: str) -> str | None:
    found = _FORM.fullmatch(sound(name))
    return found.lastgroup if found else None


def says_more_than_a_form(name: str) -> bool:
    """Whether it has a kind of varnam, a number or a sign such as `?`, all of which `form_named` ignores."""
    return bool(re.match(f"(?:{_VARNAMS})varna", sound(name)) or re.search(r"[\d?*()]", name))
