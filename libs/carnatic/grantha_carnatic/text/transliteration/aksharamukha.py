"""The calls to aksharamukha. It scans a text hundreds of times, so it is asked for each syllable once."""

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_JOINT = re.compile("(?<=[aāiīuūeēoō])(?=[kgṅcjñṭḍṇtdnpbmyrlvśṣshḷḻṟṉ])")
_PIECE = re.compile("[ \\n]|\\0?[^ \\n\\0]+")
_WITHIN_A_WORD = "\0"
_LEAD = "ka"
"""Stands in for the start of a word, which a Malayalam chillu needs. It is one letter in every script."""
_MOST_SYLLABLES = 100_000

_written: defaultdict[str, dict[str, str]] = defaultdict(lambda: {" ": " ", "\n": "\n"})


def converted(text: str, source: str, target: str) -> str:
    """The scripts are as aksharamukha names them."""
    return converted_all([text], source, target)[0]


def converted_all(texts: Sequence[str], source: str, target: str) -> list[str]:
    """Converts all the texts' new syllables in one call, since each call costs as much as a page of text."""
    if source != "ISO" or target == "ISO" or any(_WITHIN_A_WORD in text for text in texts):
        return [whole(text, source, target) for text in texts]
    if len(known := _written[target]) > _MOST_SYLLABLES:
        _written.pop(target, None)
    divided = [*map(_syllables, texts)]
    if new := list({syllable for each in divided for syllable in each.distinct if syllable not in known}):
        asked = "\n\n".join(["", *new, ""]).replace(_WITHIN_A_WORD, _LEAD)
        for syllable, written in zip(new, whole(asked, source, target).split("\n\n")[1:-1], strict=True):
            known[syllable] = written[syllable.startswith(_WITHIN_A_WORD) :]
    return ["".join(map(known.__getitem__, each.in_order)) for each in divided]


class _Syllables(NamedTuple):
    in_order: list[str]
    distinct: set[str]


@lru_cache(32)
def _syllables(text: str) -> _Syllables:
    found = _PIECE.findall(_JOINT.sub(_WITHIN_A_WORD, text))
    return _Syllables(found, set(found))


def whole(text: str, source: str, target: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # compiling it warns of its own string escapes
        from aksharamukha.transliterate import convert  # takes 0.4 s, which most commands needn't pay

    # Nativising would drop Tamil's digits and merge letters. Dandas are hidden, or they become full stops.
    hidden = re.sub(r"।|\|", "¦", re.sub(r"॥|\|\|", "‖", text))
    written = str(convert(source, target, hidden, False, [], []))
    single, double = ("|", "||") if target == "ISO" else ("।", "॥")
    return written.replace("¦", single).replace("‖", double)
