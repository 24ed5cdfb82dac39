"""Says in words what an edit is."""

from grantha_carnatic.editing.places import opening
from grantha_contracts.standing import Edit, Landmark

_NAMES = {
    "addSection": "added {type}",
    "removeSection": "removal of {first}",
    "splitSection": "split before {words}",
    "joinSection": "joining of {second} to {first}",
    "sectionType": "heading “{type}” for {first}",
    "moveSection": "move of {first} {side} {second}",
    "moveLines": "move of {words} to {second}",
    "madhyamakala": "madhyamakala mark {start}",
    "takeWitness": "choice of a witness's text for {first}",
    "placePassage": "placing of the passage {passage}",
    "dropPassage": "dropping of the passage {passage}",
    "notationRow": "notation row {row}",
}
STEPS = frozenset(_NAMES)
"""The edits that set no value at a place, but build on the record that the edits before them leave."""


def named(edit: Edit) -> str:
    """It follows a possessive: "Meera's split before “bhūtādi saṁsevita”"."""
    if edit.field not in _NAMES:
        return f"{edit.field} “{opening(edit.value or '')}”"
    first, second, *_ = *map(_section, edit.landmarks), "the whole krithi", ""
    words = next((_words(each) for each in edit.landmarks if each.words), "")
    return _NAMES[edit.field].format(
        type=_lower(edit.section_type or ""),
        first=first,
        second=second,
        words=words,
        side="after" if (edit.to_section or 0) > (edit.section_order or 0) else "before",
        start=f"from {words}" if words else f"taken off {first}",
        passage=f"“{opening(edit.anchor or '')}”",
        row=f"“{opening(edit.value)}”" if edit.value else f"“{opening(edit.before or '')}”, removed",
    )


def _section(landmark: Landmark) -> str:
    return f"the empty {_lower(landmark.type)}" if landmark.type else f"“{opening(landmark.text or '')}”"


def _words(landmark: Landmark) -> str:
    return f"“{opening(' '.join((landmark.text or '').split()[slice(*landmark.words or (0, 0))]))}”"


def _lower(section_type: str) -> str:
    return section_type.lower().replace("_", " ")
