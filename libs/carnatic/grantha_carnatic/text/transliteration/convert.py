"""An exactly spelt text in another script, by way of ISO 15919."""

import re
import unicodedata
from collections.abc import Sequence

from grantha_carnatic.text.old_signs import usual_signs
from grantha_carnatic.text.solfa import as_syllables, is_solfa
from grantha_carnatic.text.transliteration.brahmic import in_iso
from grantha_carnatic.text.transliteration.customs import by_custom
from grantha_carnatic.text.transliteration.schemes import Scheme, rewrite
from grantha_contracts.record import Script

# Brackets inside a word mark sandhi. Their letters are sung, and one syllable may span the bracket.
_SANDHI = re.compile(r"\((?<=[^\s(].)([^\s()]{1,6})\)|\(([^\s()]{1,6})\)(?=[^\W\d_])")
_PITCH = re.compile("[\u0300\u0301](?<![sS].)")  # on an s it makes ś


def transliterate(text: str, source: Scheme, target: Script) -> str:
    """Latin is written in ISO 15919. The text keeps its lines."""
    text = _SANDHI.sub(r"\1\2", usual_signs(unicodedata.normalize("NFC", text)))
    if source.script == "latin":
        text = "\n".join(as_syllables(line) if is_solfa(line) else line for line in text.split("\n"))
        text = unicodedata.normalize("NFC", _PITCH.sub("", unicodedata.normalize("NFD", text)))
        text = text.lower() if source.name in ("iso", "iast") else text
    return by_custom(in_iso(rewrite(text, source.rewrites)), target)


def transliterate_all(texts: Sequence[str], source: Scheme, target: Script) -> list[str]:
    return [transliterate(text, source, target) for text in texts]
