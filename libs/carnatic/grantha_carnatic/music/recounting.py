"""Counts a notation again, after a change to its rows or to its tala's angas."""

from grantha_carnatic.music.cycles import PACES, closed_lengths, counted, length_flags
from grantha_contracts.composition import AttestedNotation
from grantha_contracts.notation import AVARTANAM


def recounted(sheet: AttestedNotation) -> AttestedNotation:
    """With its avartanams, pickups and flags of length worked out again from its rows."""
    if not sheet.angas:
        return sheet.but(avartanams=len(closed_lengths(sheet.rows)))
    length = sum(sheet.angas) * sheet.beat
    cycles, pickups = counted(sheet.rows, length)
    flags = [*length_flags(cycles, length), *(each for each in sheet.flags if each.code != "length")]
    ends = (row.swaras[::-1].index(AVARTANAM) if at in pickups else 0 for at, row in enumerate(sheet.rows))
    rows = (
        row if row.pickup == end else row.but(pickup=end) for row, end in zip(sheet.rows, ends, strict=True)
    )
    in_order = tuple(sorted(flags, key=lambda flag: flag.row or 0))
    return sheet.but(rows=tuple(rows), avartanams=len(cycles), flags=in_order)


def in_angas(sheet: AttestedNotation, angas: tuple[int, ...]) -> AttestedNotation:
    """If the cycle has another number of beats, a kalai or nadai that was inferred is inferred again."""
    if sum(angas) == sum(sheet.angas):
        return sheet.but(angas=angas)
    flags = tuple(each for each in sheet.flags if each.code not in ("tala", "length"))
    if not angas:
        return recounted(sheet.but(angas=(), flags=flags))
    stated = {name: getattr(sheet, name) for name in ("kalai", "nadai") if name not in sheet.inferred}
    paces = [(stated.get("kalai") or kalai, stated.get("nadai") or nadai) for kalai, nadai in PACES]
    spans = closed_lengths(sheet.rows)
    kalai, nadai = max(paces, key=lambda pace: spans.count(sum(angas) * pace[0] * pace[1]))
    eduppu = sheet.eduppu
    if eduppu and "eduppu" in sheet.inferred:
        eduppu *= sheet.beat / (kalai * nadai)
    inferred = tuple(dict.fromkeys([*(name for name in stated if not stated[name]), *sheet.inferred]))
    return recounted(
        sheet.but(angas=angas, kalai=kalai, nadai=nadai, eduppu=eduppu, inferred=inferred, flags=flags)
    )
