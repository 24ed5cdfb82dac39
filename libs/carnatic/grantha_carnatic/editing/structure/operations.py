"""What each edit of the structure does, once its landmarks have been found."""

from collections.abc import Callable

from grantha_carnatic.editing.places import EditError, is_gone
from grantha_carnatic.editing.structure.carrying import Rearranged, Recut, Slot, rearranged, slots_of
from grantha_carnatic.editing.structure.landmarks import found
from grantha_carnatic.editing.structure.words import gap_in, span_in, words_at
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.record import Section
from grantha_contracts.standing import Edit, Landmark

Done = tuple[Rearranged, int]
"""The result, and the number in it of the section that the edit is about."""


def added(record: Composition, edit: Edit) -> Done:
    """Its neighbours must still be side by side. If they aren't, the source may have gained the section."""
    neighbours = [found(record, each) for each in edit.landmarks]
    if edit.section_order == 1:
        neighbours.insert(0, 0)
    before, after, *_ = *neighbours, len(record.sections) + 1
    if after != before + 1:
        raise EditError("another section now stands where it was added")
    slots = slots_of(record)
    slots.insert(before, Slot(Section(type=edit.section_type or "OTHER", order=after)))
    return rearranged(record, slots, edit.signature.author), after


def removed(record: Composition, edit: Edit) -> Done:
    order, slots = found(record, edit.landmarks[0], exactly=True), slots_of(record)
    if len(slots) == 1:
        raise EditError("it is the krithi's only section")
    del slots[order - 1]
    return rearranged(record, slots, edit.signature.author), order


def split(record: Composition, edit: Edit) -> Done:
    (landmark,), slots = edit.landmarks, slots_of(record)
    order = _with_its_words(record, landmark)
    if not any(0 < gap_in(text, landmark) < len(text.split()) for text in _texts_at(record, order)):
        raise EditError("a section already begins with those words")
    slots.insert(
        order, Slot(Section(type=edit.section_type or slots[order - 1].section.type, order=order + 1))
    )

    def recut(lyric: AttestedVariant) -> Recut:
        words, at = words_at(lyric, order), gap_in(text_at(lyric, order), landmark)
        return {order: words[:at], order + 1: words[at:]}

    return rearranged(record, slots, edit.signature.author, recut), order + 1


def joined(record: Composition, edit: Edit) -> Done:
    (first, second), slots = (found(record, each) for each in edit.landmarks), slots_of(record)
    if second != first + 1:
        raise EditError("the two sections no longer follow one another")
    slots[first - 1 : second] = [Slot(record.sections[first - 1], (first, second))]

    def recut(lyric: AttestedVariant) -> Recut:
        return {first: words_at(lyric, first) + words_at(lyric, second)}

    return rearranged(record, slots, edit.signature.author, recut), first


def retyped(record: Composition, edit: Edit) -> Done:
    order, slots = found(record, edit.landmarks[0]), slots_of(record)
    if edit.section_type and edit.section_type != record.sections[order - 1].type:
        slots[order - 1] = Slot(Section(type=edit.section_type, order=order), (order,))
    return rearranged(record, slots, edit.signature.author), order


def moved(record: Composition, edit: Edit) -> Done:
    """It goes beside the section whose place it took: after it if it moved down, and else before it."""
    (order, other), slots = (found(record, each) for each in edit.landmarks), slots_of(record)
    if order == other:
        raise EditError("the two sections are now one")
    at = other - (other > order) + ((edit.to_section or 0) > (edit.section_order or 0))
    slots.insert(at - 1, slots.pop(order - 1))
    return rearranged(record, slots, edit.signature.author), at


def lines_moved(record: Composition, edit: Edit) -> Done:
    lines, gap = edit.landmarks
    order, target = _with_its_words(record, lines), found(record, gap)
    if (order == target) != (edit.section_order == edit.to_section):
        raise EditError("the two sections are now one")
    return with_lines_moved(record, order, lines, target, gap, edit.signature.author), target


def with_lines_moved(
    record: Composition, order: int, lines: Landmark, target: int, gap: Landmark, curator: str
) -> Rearranged:
    """A text that doesn't have the lines in that section is left as it is. It may have them right."""

    def recut(lyric: AttestedVariant) -> Recut:
        if not (span := span_in(text_at(lyric, order), lines)):
            return {}
        words, at = words_at(lyric, order), gap_in(text_at(lyric, target), gap)
        going, staying = words[span[0] : span[1]], words[: span[0]] + words[span[1] :]
        if target == order:
            at = at if at <= span[0] else max(at, span[1]) - len(going)
        there = staying if target == order else words_at(lyric, target)
        return {order: staying} | {target: there[:at] + going + there[at:]}

    return rearranged(record, slots_of(record), curator, recut)


def paced(record: Composition, edit: Edit) -> Done:
    """Marks where the madhyamakala passage begins. A text that has that in mid-line gets a line break."""
    (landmark,) = edit.landmarks
    order = _with_its_words(record, landmark) if landmark.words else found(record, landmark)

    def recut(lyric: AttestedVariant) -> Recut:
        words = words_at(lyric, order)
        start = gap_in(text_at(lyric, order), landmark) if landmark.words else len(words)
        return {order: [word._replace(is_fast=at >= start) for at, word in enumerate(words)]}

    return rearranged(record, slots_of(record), edit.signature.author, recut), order


def _with_its_words(record: Composition, landmark: Landmark) -> int:
    order = found(record, landmark)
    if not any(span_in(text, landmark) for text in _texts_at(record, order)):
        raise is_gone(" ".join((landmark.text or "").split()[slice(*landmark.words or (0, 0))]))
    return order


def _texts_at(record: Composition, order: int) -> list[str]:
    return [text for each in record.lyric_variants if (text := text_at(each, order))]


OPERATIONS: dict[str, Callable[[Composition, Edit], Done]] = {
    "addSection": added,
    "removeSection": removed,
    "splitSection": split,
    "joinSection": joined,
    "sectionType": retyped,
    "moveSection": moved,
    "moveLines": lines_moved,
    "madhyamakala": paced,
}
