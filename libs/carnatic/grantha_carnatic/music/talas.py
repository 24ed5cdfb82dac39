"""How a tala is counted."""

_LAGHU = {"tisra": 3, "chaturasra": 4, "khanda": 5, "misra": 7, "sankirna": 9}
# Each family's angas, with 0 for its laghu, and the jati that it has where none is named.
_FAMILIES = {
    "dhruva": ((0, 2, 0, 0), 4),
    "matya": ((0, 2, 0), 4),
    "rupaka": ((2, 0), 4),
    "jhampa": ((0, 1, 2), 7),
    "triputa": ((0, 2, 2), 3),
    "ata": ((0, 0, 2, 2), 5),
    "eka": ((0,), 4),
}
_OTHERS = {
    **dict.fromkeys(("adi", "desadi", "madhyadi"), (4, 2, 2)),
    "rupaka": (1, 2),  # as it is kept in krithis
    "misra-chapu": (3, 2, 2),
    "khanda-chapu": (2, 1, 2),
    "tisra-chapu": (1, 2),
    "sankirna-chapu": (4, 5),
}
NADAIS = _LAGHU
KALAIS = (1, 2, 4, 8)


def has_unnamed_jati(name: str, jati: str | None) -> bool:
    """Whether this is the jati that the tala has where none is named, as misra is Jhampa's."""
    family = _FAMILIES.get(name.lower())
    return bool(family and family[1] == _LAGHU.get(jati or ""))


def angas_of(tala_id: str) -> tuple[int, ...]:
    """The length of each anga in beats: Adi is (4, 2, 2). Empty for a tala whose count we don't know."""
    jati, _, family = tala_id.rpartition("-")
    if tala_id in _OTHERS or family not in _FAMILIES:
        return _OTHERS.get(tala_id, ())
    angas, usual = _FAMILIES[family]
    return tuple(anga or _LAGHU.get(jati, usual) for anga in angas)
