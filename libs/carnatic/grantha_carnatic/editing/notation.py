"""Edits of one witness's notation: its rows, whose version it is, and how it is counted."""

import re
import unicodedata
from collections.abc import Sequence

from grantha_carnatic.editing.places import Applied, EditError, Place, opening
from grantha_carnatic.editing.structure.landmarks import found
from grantha_carnatic.music.recounting import recounted
from grantha_carnatic.music.talas import KALAIS
from grantha_carnatic.text.solfa import sign_of
from grantha_contracts.composition import AttestedNotation, Composition
from grantha_contracts.notation import ANGA, AVARTANAM, HOLD, NotationRow
from grantha_contracts.standing import Edit

PROPERTIES = {"notationVersion": "version", "kalai": "kalai", "nadai": "nadai", "eduppu": "eduppu"}
_NOTE = re.compile(
    r"(\|\|?|[,;]|[SRGMPDNsrgmpdn][\u0300-\u036f]*)(?:([*/])([1-9]\d?(?:\.\d+)?|0\.0*[1-9]\d*))?(?:=(\S+))?"
)
_COUNTS = {"kalai": KALAIS, "nadai": (1, 2, 3, 4, 5, 6, 7, 8, 9)}


def typed(row: NotationRow) -> str:
    """A row as a curator types it, such as `G=vā ; r=tā s/2 n/2 ||`."""
    return " ".join(map(_typed_note, row.swaras, row.units, row.syllables))


def rows_in(text: str) -> list[NotationRow]:
    notes = ([*map(_note, line.split())] for line in text.split("\n") if line.strip())
    return [
        NotationRow(**dict(zip(("swaras", "units", "syllables"), zip(*each, strict=True), strict=True)))
        for each in notes
    ]


def notation_of(record: Composition, witness_id: str | None) -> AttestedNotation:
    for sheet in record.notation:
        if witness_id in (None, sheet.attribution.witness_id):
            return sheet
    raise EditError("the krithi has no notation" + f" from the witness {witness_id}" * bool(witness_id))


def with_notation(record: Composition, edit: Edit) -> Applied:
    """The notation stays its witness's, and so keeps that source's credit and rights."""
    sheet = notation_of(record, edit.witness_id)
    if name := PROPERTIES.get(edit.field):
        inferred = tuple(each for each in sheet.inferred if each != name)
        changed = sheet.but(**{name: _property(name, edit.value)}, inferred=inferred)
    else:
        changed = _with_row(record, sheet, edit)
    if edit.field in ("notationRow", *_COUNTS):
        changed = recounted(changed)
    changed = changed.but(attribution=sheet.attribution.but(curator=edit.signature.author))
    sheets = tuple(changed if each is sheet else each for each in record.notation)
    return record.but(notation=sheets), (Place(*edit.place),)


def with_rows(sheet: AttestedNotation, rows: Sequence[tuple[int | None, NotationRow]]) -> AttestedNotation:
    """Each row comes with the index of the old row whose flags it keeps, if any."""
    now_at = {old: at for at, (old, _) in enumerate(rows) if old is not None}
    flags = (
        each if each.row is None else each.but(row=now_at[each.row])
        for each in sheet.flags
        if each.row is None or each.row in now_at
    )
    changed = sheet.but(rows=tuple(row for _, row in rows), flags=tuple(flags))
    return changed if len(rows) == len(sheet.rows) else recounted(changed)


def row_above(sheet: AttestedNotation, at: int) -> str | None:
    return typed(sheet.rows[at - 1]) if at else None


def _with_row(record: Composition, sheet: AttestedNotation, edit: Edit) -> AttestedNotation:
    """A row is known by its notes. A melody repeats, so the row above it tells it from its like."""
    wanted = rows_in(edit.before or "")[0]
    same = [
        at for at, row in enumerate(sheet.rows) if row.units == wanted.units and typed(row) == edit.before
    ]
    same = [at for at in same if row_above(sheet, at) == edit.anchor] or same
    if len(same) > 1:
        same = [at for at in same if at + 1 == edit.row]
    if not same:
        raise EditError(f"the notation has no row “{opening(edit.before or '')} …” there any more")
    at, was = same[0], sheet.rows[same[0]]
    order = found(record, edit.landmarks[0]) if edit.landmarks else was.section_order
    new: list[tuple[int | None, NotationRow]] = []
    for row in rows_in(edit.value or ""):
        kept = {} if new else was.model_dump(include={"heading", "sangati", "remark"}, by_alias=False)
        is_as_flagged = not new and {*row.swaras} >= {*was.swaras} and order == was.section_order
        new.append((at if is_as_flagged else None, row.but(**kept, section_order=order)))
    rows = list(enumerate(sheet.rows))
    if len(rows) == 1 and not new:
        raise EditError("it is the notation's only row")
    return with_rows(sheet, [*rows[:at], *new, *rows[at + 1 :]])


def _property(name: str, value: str | None) -> str | float | None:
    if name == "version" or not value:
        return value
    if name in _COUNTS:
        if value not in map(str, _COUNTS[name]):
            raise EditError(f"{value!r} is no {name}; give one of {', '.join(map(str, _COUNTS[name]))}")
        return int(value)
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{1,4})?", value):
        raise EditError(f"{value!r} is no eduppu; give it in beats, such as 0 or 1.5")
    return float(value)


def _typed_note(swara: str, units: float, syllable: str) -> str:
    is_plain = units in (1, 2) or swara in (ANGA, AVARTANAM)
    parts = round(1 / units) if 0.02 < units < 1 else 0
    length = "" if is_plain else f"/{parts}" if parts and 1 / parts == units else f"*{units:g}"
    sung = f"={'_'.join(syllable.split())}" if syllable.strip() else ""
    return unicodedata.normalize("NFC", f"{sign_of(swara, units)}{length}{sung}")


def _note(text: str) -> tuple[str, float, str]:
    if not (note := _NOTE.fullmatch(unicodedata.normalize("NFD", text))):
        raise EditError(
            f"{text!r} is no note; write one as S, s, s/2, a comma or ||, and its syllable as S=vā"
        )
    sign, operator, factor, syllable = (unicodedata.normalize("NFC", each or "") for each in note.groups())
    units: float = 0 if sign in (ANGA, AVARTANAM) else 2 if sign == ";" or sign.isupper() else 1
    if operator:
        units = units * float(factor) if operator == "*" else units / float(factor)
    return HOLD if sign == ";" else sign.upper(), units, syllable.replace("_", " ")
