"""Words that no Indic script can have."""

import re

_INDIC = re.compile("[\u0900-\u0d7f]")
_CONSONANT = "[क-हக-ஹక-హಕ-ಹೞക-ഹ]"
_SIGN = "[ा-्ா-்ా-్ಾ-್ാ-്]"
_FAULTS = (
    r"[A-Za-zÀ-ɏḀ-ỿ\u0300-\u036f\\\[\]{}^=_*~\ufffd]",  # a Latin letter or a stray mark
    "[க-்][இஉ]|[క-్][ఇఉ]|[ಕ-್][ಇಉ]",  # a lone i or u inside a word, where a glide belongs
    "म्[कगशषसह]|మ్[కగశషసహ]|ಮ್[ಕಗಶಷಸಹ]",  # m where an anusvara belongs
    "[डడಡ][़఼಼][्్್]",  # a flap where the vowel r̥ belongs
    f"(?<!{_CONSONANT})(?<![़఼಼]){_SIGN}",  # a vowel sign on no consonant
)
_FAULT = re.compile("|".join(_FAULTS))


def ill_formed(text: str) -> list[str]:
    """The faulty words of a text in an Indic script. A Latin text has none."""
    if not (_INDIC.search(text) and _FAULT.search(text)):
        return []
    return [word for word in text.split() if _FAULT.search(word)]
