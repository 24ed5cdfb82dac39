"""Lines of swara letters, in which a capital marks an octave or a length and is no other sound."""

import re

from grantha_contracts.notation import HOLD, NotationRow

_SYLLABLES = dict(zip("srgmpdn", ("sa", "ri", "ga", "ma", "pa", "da", "ni"), strict=True))
_CUE = re.compile(r"\([^()]*\)\s*$")
_LETTERS_ALONE = re.compile(r"[srgmpdnSRGMPDN,;|.'’\-\s\d]+")
_FEWEST = 3


def is_solfa(line: str) -> bool:
    if not _LETTERS_ALONE.fullmatch(line.partition("(")[0]):
        return False
    sung = _CUE.sub("", line)
    return bool(_LETTERS_ALONE.fullmatch(sung)) and sum(map(str.isalpha, sung)) >= _FEWEST


def as_syllables(line: str) -> str:
    """`dnS, R` is `danisa, ri`. A cue at its end stays."""
    sung = _CUE.sub("", line)
    return "".join(_SYLLABLES.get(sign.lower(), sign) for sign in sung) + line[len(sung) :]


def sign_of(swara: str, units: float) -> str:
    """A swara as the sources write it: a capital or `;` lasts two units."""
    return (";" if units == 2 else HOLD) if swara == HOLD else swara if units == 2 else swara.lower()


def as_written(row: NotationRow) -> tuple[str, str]:
    """A row's swaras and syllables, as plain text. A swara of half a unit has a line under it."""
    signs = (
        sign_of(swara, units) + "\u0332" * (0 < units < 1)
        for swara, units in zip(row.swaras, row.units, strict=True)
    )
    return " ".join(signs), " ".join(filter(None, row.syllables))
