"""The rhyme of South Indian verse, which falls on a line's second letter."""

import re
from functools import lru_cache

from grantha_carnatic.text.scripts import romanised

_SECOND = re.compile(r"[\W\d]*[^aeiou\W]*[aeiou]+ ?([^aeiou\W]+)")
_ALIKE = str.maketrans("gjdbw", "kctpv", "h")


@lru_cache(maxsize=1024)
def rhyme_of(line: str) -> str:
    """The consonants after its first vowel; empty if there are none."""
    found = _SECOND.match(romanised(line[:16]))
    return found[1].translate(_ALIKE) if found else ""
