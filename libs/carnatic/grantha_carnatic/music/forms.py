"""Musical forms, by the sound of their names."""

import re

from grantha_carnatic.text.scripts import sound

FORMS = {
    "SWARAJATHI": "svaracati",
    "JATISWARAM": "catisvaram?",
    "VARNAM": "(?:tana|pata|taru|cauka)?varnam?",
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
