"""Checks the numbers in a change of the structure, and notes the words that they stand for."""

from collections.abc import Callable

from grantha_carnatic.editing.places import EditError, counted, heard, numbered, opening, texts_in
from grantha_carnatic.editing.structure.landmarks import landmark_of
from grantha_carnatic.editing.structure.words import words_before
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.standing import Change, Landmark

_Landmarks = tuple[Landmark, ...]


def _of_section(record: Composition, change: Change) -> _Landmarks:
    return (landmark_of(record, numbered(record, change)),)


def _of_neighbours(record: Composition, change: Change) -> _Landmarks:
    count = len(record.sections)
    order = counted(change.section_order, count + 1, "place for a section")
    return tuple(landmark_of(record, at) for at in (order - 1, order) if 1 <= at <= count)


def _of_join(record: Composition, change: Change) -> _Landmarks:
    if (order := numbered(record, change)) == 1:
        raise EditError("the first section has none before it to be joined to")
    return landmark_of(record, order - 1), landmark_of(record, order)


def _of_move(record: Composition, change: Change) -> _Landmarks:
    order, target = numbered(record, change), counted(change.to_section, len(record.sections), "section")
    if order == target:
        raise EditError(f"the edit changes nothing: it is section {order} already")
    return landmark_of(record, order), landmark_of(record, target)


def _of_split(record: Composition, change: Change) -> _Landmarks:
    landmark = _from_there_on(record, change)
    if landmark.words and not landmark.words[0]:
        raise EditError("the section already begins there; split it at a later line")
    return (landmark,)


def _of_passage_in_double_speed(record: Composition, change: Change) -> _Landmarks:
    if change.line is None and not change.value:
        return _of_section(record, change)
    return (_from_there_on(record, change),)


def _of_lines(record: Composition, change: Change) -> _Landmarks:
    """Without `to_line`, lines go to the nearer end of their new section."""
    order, lyric, text = _addressed(record, change)
    first = counted(change.line, text.count("\n") + 1, "line")
    last = counted(first if change.last_line is None else change.last_line, text.count("\n") + 1, "line")
    words = words_before(text, first), words_before(text, last + 1)
    if words[0] >= words[1]:
        raise EditError(f"there are no words from line {first} to line {last}")
    target = counted(change.to_section, len(record.sections), "section to move them to")
    gap = landmark_of(record, target, lyric)
    there = "" if gap.type else gap.text or ""
    end = len(there.splitlines()) + 1
    line = (
        counted(change.to_line, end, "line") if change.to_line is not None else 1 if target > order else end
    )
    at = words_before(there, line)
    return landmark_of(record, order, lyric, words), gap.but(words=(at, at))


def _of_taking(record: Composition, change: Change) -> _Landmarks:
    if not change.witness_id:
        raise EditError("say which witness's text to take")
    texts_in(record, None, change.witness_id)
    return () if change.section_order is None else _of_section(record, change)


def _from_there_on(record: Composition, change: Change) -> Landmark:
    """A section's words to its end, from the line that the change numbers or the words that it quotes."""
    order, lyric, text = _addressed(record, change)
    words = text.split()
    if change.value:
        wanted = heard(change.value)[:-1] or "?"  # the last sound may merge with the word that follows
        starts = [at for at in range(len(words)) if heard(" ".join(words[at:])).startswith(wanted)]
        starts = [at for at in starts if heard(words[at])]
        if len(starts) != 1:
            how = "more than once; quote more words" if starts else "nowhere"
            raise EditError(f"section {order} has “{opening(change.value)}” {how}")
        (start,) = starts
    else:
        start = words_before(text, counted(change.line, text.count("\n") + 1, "line"))
    return landmark_of(record, order, lyric, (start, len(words)))


def _addressed(record: Composition, change: Change) -> tuple[int, AttestedVariant, str]:
    """The section, and the lyric whose lines the change counts."""
    order = numbered(record, change)
    for lyric in texts_in(record, change.script, change.witness_id):
        if text := text_at(lyric, order):
            return order, lyric, text
    raise EditError(f"section {order} has no text")


LANDMARKS: dict[str, Callable[[Composition, Change], _Landmarks]] = {
    "addSection": _of_neighbours,
    "removeSection": _of_section,
    "splitSection": _of_split,
    "joinSection": _of_join,
    "sectionType": _of_section,
    "moveSection": _of_move,
    "moveLines": _of_lines,
    "madhyamakala": _of_passage_in_double_speed,
    "takeWitness": _of_taking,
    "placePassage": _of_section,
}
