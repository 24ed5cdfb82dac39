"""Lines of swara letters, in which a capital marks an octave or a length and is no other sound."""

import re

_SYLLABLES = dict(zip("srgmpdn", ("sa", "ri", "ga", "ma", "pa", "da", "ni"), strict=True))
_CUE = re.compile(r"\([^()]*\)\s*$")
_LETTERS_ALONE = re.compile(r"(?:[srgmpdnSRGMPDN,;|.'’\-\s\d])+")
_FEWEST = 3


def is_solfa(line: str) -> bool:
    sung = _CUE.sub("", line)
    return bool(_LETTERS_ALONE.fullmatch(sung)) and sum(map(str.isalpha, sung)) >= _FEWEST


def as_syllables(line: str) -> str:
    """`dnS, R` is `danisa, ri`. A cue at its end stays."""
    sung = _CUE.sub("", line)
    return "".join(_SYLLABLES.get(sign.lower(), sign) for sign in sung) + line[len(sung) :]
