"""Restates edits in the words of one record, so that they quote no source which has been erased."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz

from grantha_carnatic.editing.applying import edited, landings
from grantha_carnatic.editing.making import made
from grantha_carnatic.editing.notation import PROPERTIES
from grantha_carnatic.editing.places import EditError, Place, heard, texts_in
from grantha_carnatic.editing.structure.landmarks import found, landmark_of
from grantha_carnatic.editing.structure.words import gap_in, span_in
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import Composition
from grantha_contracts.standing import Edit, Landmark


def remade(record: Composition, edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """The edits as if made on this record, so that they quote no other. Any that don't fit are dropped."""
    kept: list[Edit] = []
    for edit, places, _ in landings(record, edits):
        before = edited(record, kept)
        try:
            if edit.field == "text":
                kept += _corrections(before, edited(record, [*kept, edit]), edit, places)
            elif places:
                kept.append(_restated(before, edit, places[0]))
            elif edit.section_order is None and edit.field not in ("meaning", "notationRow", *PROPERTIES):
                kept += [] if edit.witness_id else [edit.but(before=None)]
        except EditError:
            continue
    return tuple(kept)


def _corrections(
    before: Composition, after: Composition, edit: Edit, places: Iterable[Place]
) -> Iterator[Edit]:
    for place in places:
        order = place.section_order or 0
        value = text_at(texts_in(after, place.script, place.witness_id)[0], order)
        again = made(
            before, edit.but(section_order=order, witness_id=place.witness_id, value=value), edit.signature
        )
        again = again.but(inherited_from=edit.inherited_from)
        yield again if edit.source_ids is not None else again.but(source_ids=None, landmarks=())


def _restated(record: Composition, edit: Edit, place: Place) -> Edit:
    if edit.field in ("meaning", "boundary") and edit.section_order:
        again = made(record, edit.but(section_order=place.section_order), edit.signature)
        return edit.but(section_order=again.section_order, before=again.before, anchor=again.anchor)
    if edit.field == "notationRow":  # it fits, so it quotes this record's own row
        edit = edit.but(anchor=made(record, edit.but(to_section=None), edit.signature).anchor)
    elif edit.passage:
        passages = [text for each in texts_in(record, None, edit.witness_id) for text in each.unplaced]
        wanted = heard(edit.anchor or "")
        edit = edit.but(anchor=max(passages, key=lambda text: fuzz.ratio(heard(text), wanted)))
    else:
        edit = edit.but(before=None)
    if edit.field == "addSection" and edit.source_ids:
        left = {each.id for each in record.witnesses}.intersection(edit.source_ids)
        lyric = texts_in(record, edit.script, edit.witness_id)[0]
        edit = edit if left else edit.but(source_ids=(lyric.attribution.witness_id,))
    elif edit.field in ("splitSection", "moveLines", "madhyamakala"):
        edit = edit.but(witness_id=None, script=None)
    return edit.but(landmarks=tuple(_requoted(record, each) for each in edit.landmarks))


def _requoted(record: Composition, landmark: Landmark) -> Landmark:
    order = found(record, landmark)
    if landmark.type or not landmark.words:
        return landmark_of(record, order, words=landmark.words)
    is_gap = landmark.words[0] == landmark.words[1]
    for lyric in sorted(record.lyric_variants, key=lambda each: text_at(each, order) != landmark.text):
        text = text_at(lyric, order)
        if text and (words := (gap_in(text, landmark),) * 2 if is_gap else span_in(text, landmark)):
            return landmark_of(record, order, lyric, words)
    raise EditError("no text has its words")
