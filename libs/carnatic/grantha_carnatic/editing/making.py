"""Makes an edit of one change: tidies its value, and notes the words of the record that it is about."""

import unicodedata
from typing import Any, get_args

from grantha_carnatic.editing.fields import value_of_field
from grantha_carnatic.editing.notation import PROPERTIES, notation_of, row_above, rows_in, typed
from grantha_carnatic.editing.places import EditError, counted, numbered, opening, texts_in, with_a_lyric
from grantha_carnatic.editing.sections import anchor_of, meaning_at
from grantha_carnatic.editing.structure.asking import LANDMARKS
from grantha_carnatic.editing.structure.landmarks import landmark_of
from grantha_carnatic.editing.tags import listed, tags_in
from grantha_carnatic.music.forms import FORMS, form_named, says_more_than_a_form
from grantha_carnatic.text.house_style import as_house_style
from grantha_carnatic.text.language import language_named
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.record import SectionType
from grantha_contracts.standing import Change, Edit

_REQUIRED = ("title", "uniformTitle", "musicalForm", "text", "boundary")
_OF_LINES = ("text", "meaning", "addSection", "notationRow")
_Notes = dict[str, Any]


def made(record: Composition, change: Change, signature: Signature) -> Edit:
    """`record` is what the curator sees: the basis with the earlier edits."""
    if change.field == "raga" and len(record.ragas) > 1:
        raise EditError(f"it is a ragamalika of {len(record.ragas)}; edit `ragas`, the whole list")
    if change.field in ("addSection", "sectionType") and not change.section_type:
        raise EditError(f"say which type the section is of: {', '.join(get_args(SectionType)).lower()}")
    if change.field == "addSection" and change.section_order is None:
        change = change.but(section_order=len(record.sections) + 1)
    change = change.but(value=_tidied(change))
    record = with_a_lyric(record, change.script) if change.field in ("text", "addSection") else record
    asked = {name: getattr(change, name) for name in Change.model_fields}
    return Edit(**asked | _notes(record, change), signature=signature)


def as_addressed(record: Composition, change: Change) -> Change:
    """The change as its place is named: a primary lyric needs no witness, and a notation always has one."""
    if change.field == "text" and change.witness_id:
        lyric = texts_in(record, change.script, change.witness_id)[0]
        return change.but(script=lyric.script, witness_id=None if lyric.primary else change.witness_id)
    if change.field in ("notationRow", *PROPERTIES):
        return change.but(witness_id=notation_of(record, change.witness_id).attribution.witness_id)
    return change


def _notes(record: Composition, change: Change) -> _Notes:
    if change.field == "text":
        return _of_text(record, change)
    if change.field == "meaning":
        return {"before": meaning_at(record, change.section_order), "anchor": anchor_of(record, change)}
    if change.field == "boundary":
        texts = (text_at(variant, numbered(record, change)) for variant in record.lyric_variants)
        return {"anchor": anchor_of(record, change), "before": opening(next(filter(None, texts), ""))}
    if change.field == "notationRow":
        return _of_row(record, change)
    if name := PROPERTIES.get(change.field):
        value = getattr(notation_of(record, change.witness_id), name)
        return {"before": None if value is None else str(value)}
    if change.field in (*LANDMARKS, "dropPassage"):
        return _of_structure(record, change)
    return {"before": value_of_field(record, change)}


def _of_text(record: Composition, change: Change) -> _Notes:
    """Its own words find a text again, unless it had none or another section has the same."""
    lyric, order = texts_in(record, change.script, change.witness_id)[0], numbered(record, change)
    before, landmark = text_at(lyric, order), landmark_of(record, order, lyric)
    return {
        "script": lyric.script,
        "before": before,
        "source_ids": tuple(filter(None, [lyric.attribution.witness_id, *lyric.other_witness_ids])),
        "landmarks": (landmark,) if not before or landmark.copies > 1 else (),
    }


def _of_structure(record: Composition, change: Change) -> _Notes:
    landmarks = LANDMARKS[change.field](record, change) if change.field in LANDMARKS else ()
    notes: _Notes = {"value": None, "landmarks": landmarks}
    if change.field == "addSection" and change.value:
        lyric = texts_in(record, change.script, change.witness_id)[0]
        sources = tuple(filter(None, [lyric.attribution.witness_id]))
        return notes | {"value": change.value, "script": lyric.script, "source_ids": sources}
    if change.field in ("placePassage", "dropPassage"):
        lyrics = texts_in(record, change.script, change.witness_id)
        lyric = next((each for each in lyrics if each.unplaced), lyrics[0])
        number = counted(
            1 if change.passage is None else change.passage, len(lyric.unplaced), "unplaced passage"
        )
        own = {"witness_id": lyric.attribution.witness_id, "passage": number}
        return notes | own | {"anchor": lyric.unplaced[number - 1]}
    return notes


def _of_row(record: Composition, change: Change) -> _Notes:
    sheet, order = notation_of(record, change.witness_id), change.to_section
    at = counted(change.row, len(sheet.rows), "row") - 1
    is_moved = order not in (None, sheet.rows[at].section_order)
    return {
        "before": typed(sheet.rows[at]),
        "anchor": row_above(sheet, at),
        "landmarks": (landmark_of(record, counted(order, len(record.sections), "section")),)
        if is_moved
        else (),
    }


def _tidied(change: Change) -> str | None:
    lines = unicodedata.normalize("NFC", change.value or "").splitlines()
    value = ("\n" if change.field in _OF_LINES else " ").join(lines).strip()
    if not value and change.field in _REQUIRED:
        raise EditError(
            f"{change.field} can't be empty" + "; remove the section instead" * (change.field == "text")
        )
    if change.field == "musicalForm":
        return _form(value)
    if change.field == "uniformTitle" and value:
        try:
            return as_house_style(value)
        except ValueError as why:
            raise EditError(str(why)) from None
    if change.field == "tags":
        return listed(tags_in(value))
    if change.field == "notationRow":
        return "\n".join(map(typed, rows_in(value))) or None
    if change.field == "language" and value:
        if code := language_named(value):
            return code
        raise EditError(f"{value!r} is no language that is known here; give one such as Telugu or te")
    return value or None


def _form(value: str) -> str:
    forms = [*FORMS, "UNESTABLISHED"]
    if not (form := value.upper() if value.upper() in forms else form_named(value)):
        raise EditError(f"{value!r} is no form; there are {', '.join(forms).lower()}")
    if says_more_than_a_form(value):
        raise EditError(f"the form {value!r} would be recorded as {form.lower()}, and lose the rest")
    return form
