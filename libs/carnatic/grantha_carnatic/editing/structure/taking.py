"""Takes one witness's text, for a whole krithi or one section. The edit holds none of its words."""

from collections.abc import Iterator
from itertools import takewhile

from rapidfuzz import fuzz

from grantha_carnatic.editing.places import Applied, EditError, Place, heard, place_in, refitted, replaced
from grantha_carnatic.editing.structure.landmarks import found
from grantha_carnatic.editing.structure.operations import with_lines_moved
from grantha_carnatic.editing.structure.words import words_before
from grantha_carnatic.text.keys import without_cues
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.standing import Edit, Landmark

_SHORTEST = 10
"""In sounds. A shorter line may turn up anywhere."""
_FOUND, _MISSING = 80, 72


def with_witness(record: Composition, edit: Edit) -> Applied:
    """The other texts first get their lines in that witness's sections, so that none is lost or doubled."""
    if not (own := _lyrics_of(record, edit)):
        raise EditError("its witness gives no lyric for this krithi any more")
    order = found(record, edit.landmarks[0]) if edit.landmarks else None
    usable = [each for each in own if (text_at(each, order) if order else each.fits)]
    if not usable:
        raise EditError(
            f"that witness has no text for section {order}"
            if order
            else "that witness's text doesn't fit the sections; settle those first, or take one section"
        )
    for number in range(len(record.lyric_variants)):
        record = _following(record, number, usable[0], order, edit.signature.author)
    record, places = _section_taken(record, edit, order) if order else _whole_taken(record, edit)
    return record, (Place(edit.field, order), *places)


def _lyrics_of(record: Composition, edit: Edit) -> list[AttestedVariant]:
    return [each for each in record.lyric_variants if each.attribution.witness_id == edit.witness_id]


def _whole_taken(record: Composition, edit: Edit) -> Applied:
    own = [each for each in _lyrics_of(record, edit) if each.fits]
    scripts = {each.script for each in own}
    chosen = [each.but(primary=True) for each in own]
    others = [
        each.but(primary=False) if each.script in scripts else each
        for each in record.lyric_variants
        if each not in own
    ]
    places = tuple(place_in(chosen[0], each.order) for each in record.sections)
    return record.but(lyric_variants=(*chosen, *others)), places


def _section_taken(record: Composition, edit: Edit, order: int) -> Applied:
    """In each script, the primary text borrows the section, and with it the witness's credit and rights."""
    places = []
    for own in _lyrics_of(record, edit):
        part = next((each for each in own.sections if each.section_order == order), None)
        primary = next((v for v in record.lyric_variants if v.primary and v.script == own.script), own)
        if part and part not in primary.sections:
            parts = [part, *(each for each in primary.sections if each.section_order != order)]
            lent = (*primary.other_witness_ids, edit.witness_id, *own.other_witness_ids)
            changed = refitted(primary, parts, len(record.sections)).but(
                attribution=primary.attribution.but(curator=edit.signature.author),
                other_witness_ids=tuple(dict.fromkeys(lent)),
            )
            record = replaced(record, primary, changed)
            places.append(place_in(primary, order))
    return record, tuple(places)


def _following(
    record: Composition, number: int, model: AttestedVariant, order: int | None, curator: str
) -> Composition:
    """Moves each line of one lyric that the model has in another section, if either section is `order`."""
    for _ in range(sum(each.text.count("\n") + 1 for each in record.lyric_variants[number].sections)):
        strays = _strays(record.lyric_variants[number], model)
        if not (stray := next((each for each in strays if order in (None, each[0], each[2])), None)):
            break
        moved = with_lines_moved(record, *stray, curator).record
        if model.sections not in [each.sections for each in moved.lyric_variants]:
            break
        record = moved
    return record


def _strays(lyric: AttestedVariant, model: AttestedVariant) -> Iterator[tuple[int, Landmark, int, Landmark]]:
    """A refrain is in both sections of one text, and so has not strayed."""
    sounds = {each.section_order: heard(each.text) for each in model.sections}
    for part in lyric.sections:
        for number, line in enumerate(part.text.split("\n"), 1):
            key = heard(without_cues(line))
            if len(key) < _SHORTEST or _likeness(key, sounds.get(part.section_order, key)) >= _MISSING:
                continue
            target = max(sounds, key=lambda order: _likeness(key, sounds[order]))
            there = text_at(lyric, target) or ""
            if _likeness(key, sounds[target]) >= _FOUND > _likeness(key, heard(there)):
                words = words_before(part.text, number), words_before(part.text, number + 1)
                gap = _gap_for(key, there, sounds[target])
                yield part.section_order, Landmark(text=part.text, words=words), target, gap


def _gap_for(key: str, text: str, model: str) -> Landmark:
    """The place in a section's text that follows the lines which the model has before this one."""

    def position(sounds: str) -> int:
        match = fuzz.partial_ratio_alignment(sounds, model)
        return match.dest_start if match else 0

    above = takewhile(lambda line: position(heard(line)) < position(key), text.split("\n"))
    at = len(" ".join(above).split())
    return Landmark(text=text, words=(at, at))


def _likeness(line: str, section: str) -> float:
    return fuzz.partial_ratio(line, section) if len(line) <= len(section) else fuzz.ratio(line, section)
