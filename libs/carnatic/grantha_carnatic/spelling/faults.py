"""Words that no Indic script can have."""

import re

_INDIC = re.compile("[\u0900-\u0d7f]")
_FAULT = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ\\]")


def ill_formed(text: str) -> list[str]:
    """The faulty words of a text in an Indic script. A Latin text has none."""
    return [word for word in text.split() if _FAULT.search(word)] if _INDIC.search(text) else []
