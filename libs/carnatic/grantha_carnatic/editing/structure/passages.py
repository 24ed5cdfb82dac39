"""A lyric's unplaced passages: its stanzas that answer to no section, and so keep it out of the canon."""

from rapidfuzz import fuzz

from grantha_carnatic.editing.places import Applied, EditError, Place, heard, opening, refitted, texts_in
from grantha_carnatic.editing.structure.landmarks import found
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.record import SectionText
from grantha_contracts.standing import Edit

_SAME_PASSAGE = 85


def with_passage(record: Composition, edit: Edit) -> Applied:
    """Puts a passage at the end of a section, in every text that has it. Or drops it from its witness's."""
    text, count = edit.anchor or "", len(record.sections)
    order = found(record, edit.landmarks[0]) if edit.landmarks else None
    own = texts_in(record, None, edit.witness_id)
    if all(_index_of(text, each) is None for each in own):
        raise EditError(f"the passage “{opening(text)} …” is no longer unplaced")
    lyrics = (
        _without(each, text, order, count) if order or each in own else each for each in record.lyric_variants
    )
    return record.but(lyric_variants=tuple(lyrics)), (Place(edit.field, order),)


def with_passages_like(record: Composition, text: str, order: int) -> Composition:
    """Once a curator has typed a missing section, a source that had that stanza all along fits too."""

    def settled(lyric: AttestedVariant) -> AttestedVariant:
        has = next((each.text for each in lyric.sections if each.section_order == order), None)
        if has and has != text:
            return lyric
        return _without(lyric, text, None if has else order, len(record.sections))

    return record.but(lyric_variants=tuple(map(settled, record.lyric_variants)))


def _without(lyric: AttestedVariant, text: str, order: int | None, count: int) -> AttestedVariant:
    """The lyric with that passage no longer unplaced. It is put in the section `order`, if there is one."""
    if (at := _index_of(text, lyric)) is None:
        return lyric
    parts, passage = {each.section_order: each for each in lyric.sections}, lyric.unplaced[at]
    if order and (part := parts.get(order)):
        parts[order] = part.but(text=f"{part.text}\n{passage}")
    elif order:
        parts[order] = SectionText(section_order=order, text=passage)
    return refitted(lyric.but(unplaced=lyric.unplaced[:at] + lyric.unplaced[at + 1 :]), parts.values(), count)


def _index_of(text: str, lyric: AttestedVariant) -> int | None:
    scores = [fuzz.ratio(heard(text), heard(each)) for each in lyric.unplaced]
    return scores.index(max(scores)) if scores and max(scores) >= _SAME_PASSAGE else None
