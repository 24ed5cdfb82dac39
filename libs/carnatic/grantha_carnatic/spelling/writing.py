"""The edited text in each script, by that script's own custom."""

import re
from functools import lru_cache

from grantha_carnatic.spelling.sounds import packed, unpacked
from grantha_carnatic.spelling.tamil import in_tamil_letters
from grantha_carnatic.text.transliteration.brahmic import in_script
from grantha_carnatic.text.transliteration.customs import by_custom
from grantha_carnatic.text.transliteration.schemes import rewrite
from grantha_contracts.record import Script

_WORD = re.compile(r"[\w\u0300-\u036f’]+")
_LAST_VIRAMA = re.compile("्(?![क-ह])")
"""Hindi writes a word's last consonant as if it had its a."""
_TAMIL_AS_SUNG = (("ṉṟ", "ndr"), ("ṟṟ", "ṭr"), ("ṉ", "n"))


def written(edited: str, script: Script, language: str | None) -> str:
    """Takes house-style Latin, and keeps its lines."""
    if script == "latin":
        return edited
    if language == "ta" and script == "tamil":
        return in_script(_WORD.sub(lambda word: _as_tamil_spells_it(word[0]), edited), script)
    if language == "hi" and script == "devanagari":
        return _LAST_VIRAMA.sub("", by_custom(edited, script))
    is_by_sound = language == "ta" and script != "malayalam"
    return by_custom(rewrite(edited, _TAMIL_AS_SUNG) if is_by_sound else edited, script)


@lru_cache(1 << 15)
def _as_tamil_spells_it(iso: str) -> str:
    return unpacked(in_tamil_letters(packed(iso)))
