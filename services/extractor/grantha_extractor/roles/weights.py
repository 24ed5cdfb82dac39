"""What each sign says for each role, and what each step from one line to the next costs.

The numbers are rough log odds, set by hand. `roles.py` finds the reading with the highest sum.
"""

from typing import Literal

from grantha_extractor.sections.outline import DIRECTION, RESUMES
from grantha_extractor.text.lines import Role

# A sign is something that can be seen of a line. Each is worded for `grantha extract --explain`.
FIRST = "opens the document"
AFTER_GAP = "follows a gap"
ALONE = "stands alone"
UNDER_RULE = "stands below a rule"
LARGER = "is in larger type or underlined"
BOLD = "is bold"
LONG = "is too long for a title"
ECHOED = "has the opening words of the lyric below"
RUNS_INTO_VERSE = "is set like the verse that it runs into"
SERIAL = "numbers a song"
USUAL_OPENING = "opens as the other songs do"
PALLAVI = "names the pallavi"
MAYBE_PALLAVI = "may name the pallavi"
SECTION = "names a section"
ASIDE = "names a meaning, a note or a copy"
CAPTION = "names a script or the lyric"
FIELD = "states a field"
TITLE_AND_FIELD = "states a field after other words"
KNOWN_NAME = "has a known name beside its label"
BARE_NAME = "is only a known name"
WEAK_FIELD = "has a field's label beside an unknown name"
MENTION = "mentions a raga, a tala or a composer"
OTHER_LABEL = "has a label that is no field"
ENGLISH = "is English"
SOME_ENGLISH = "has English words"
PROSE = "runs on as prose"
NOTICE = "is a credit, an address, a notice or code"
LINK = "is a link"
LISTED = "is an entry of a list"
RECURS = "recurs between songs"
WORDLESS = "has no words"
NUMBER = "is only a number"
BRACKETED = "is all in brackets"
FONT_CODE = "is a legacy font's code"
SWARAS = "is only swaras"
RHYTHM = "only beats out a metre, or names half of a varnam"
SIGN_OFF = "is a few words alone at the end of a song"
UNDER_SWARAS = "stands under swaras"
VERSE = "has the length and letters of verse"
BARRED = "ends in a bar or a refrain's cue"
CLOSING_LABEL = "ends in a stanza's label"
RHYME = "rhymes with its neighbour"
FILLS_A_CELL = "is all that a column of lyrics holds"
TRANSLATES = "follows verse, as other prose does here"
UNMAPPED = "is in a column that names no field"
MARKED_START = "is marked as a song's start"
MARKED_TITLE = "is marked as the title"
MARKED_FIELD = "is marked as a field"
MARKED_HEADING = "is marked as opening a section"
MARKED_LYRIC = "is marked as lyric"
MARKED_SWARAS = "is marked as swaras"
IN_A_MEANING = "goes on from a line that is marked as a meaning"
MIDWAY = "stands between two marked starts of songs"

_CERTAIN = 100

PRIOR: dict[Role, float] = {
    "lyric": 0,
    "title": -3,
    "furniture": -2,
    "remark": -2.5,
    "meaning": -3,
    "header": -9,
    "heading": -9,
    "swaras": -9,
}
WEIGHTS: dict[str, dict[Role, float]] = {
    FIRST: {"title": 2.5},
    AFTER_GAP: {"title": 2},
    ALONE: {"title": 1.5, "furniture": 0.5, "remark": 0.5},
    UNDER_RULE: {"title": 1.5, "furniture": 2, "remark": 1},
    LARGER: {"title": 5, "lyric": -1.5},
    BOLD: {"title": 2, "heading": 1},
    LONG: {"title": -6},
    ECHOED: {"title": 5.5},
    RUNS_INTO_VERSE: {"title": -8, "furniture": -1.5},
    SERIAL: {"title": 12, "lyric": -4},
    USUAL_OPENING: {"title": 4},
    PALLAVI: {"heading": 18, "furniture": -5, "title": -6},
    MAYBE_PALLAVI: {"heading": 12},
    SECTION: {"heading": 16, "furniture": -4, "title": -4},
    ASIDE: {"heading": 17, "title": -6, "remark": 5, "furniture": 3, "lyric": -6},
    CAPTION: {"heading": 16, "remark": 3, "furniture": 1, "lyric": -3, "title": -6},
    FIELD: {"header": 19, "lyric": -3, "furniture": -3},
    TITLE_AND_FIELD: {"title": 12, "header": 15},
    KNOWN_NAME: {"header": 15, "furniture": -3},
    BARE_NAME: {"header": 10.5},
    WEAK_FIELD: {"header": 11},
    MENTION: {"header": 8, "title": 2},
    OTHER_LABEL: {"remark": 3.5, "furniture": 2, "lyric": -1, "title": -3},
    ENGLISH: {"meaning": 4, "remark": 3.5, "furniture": 3, "lyric": -6, "title": -1.5},
    SOME_ENGLISH: {"meaning": 1.5, "remark": 1.5, "furniture": 1.5, "lyric": -1.5},
    PROSE: {"meaning": 4.5, "remark": 2.5, "furniture": 2, "lyric": -1.5, "title": -4},
    NOTICE: {"furniture": 5, "remark": 4, "lyric": -6, "title": -5},
    LINK: {"furniture": 4, "lyric": -3, "title": -3},
    LISTED: {"furniture": 2.5, "title": -3, "lyric": -2},
    RECURS: {"furniture": 8, "title": -4},
    WORDLESS: {"remark": 3.5, "furniture": 3, "lyric": -12, "title": -3},
    DIRECTION: {"remark": 5, "lyric": -1},
    NUMBER: {"remark": 2, "title": 2.5, "furniture": -2},
    BRACKETED: {"remark": 2, "title": -2},
    FONT_CODE: {"remark": 4, "furniture": 3, "lyric": -9, "title": -6},
    SWARAS: {"swaras": 14, "remark": 4, "lyric": -2, "title": -6},
    RHYTHM: {"remark": 5, "title": -3},
    SIGN_OFF: {"remark": 6.5, "title": -3},
    UNDER_SWARAS: {"lyric": 2.5, "title": -3},
    VERSE: {"lyric": 0.8, "remark": -0.7},
    BARRED: {"lyric": 2, "title": -3},
    CLOSING_LABEL: {"lyric": 5, "title": -3},
    RHYME: {"lyric": 0.8},
    FILLS_A_CELL: {"lyric": 8},
    TRANSLATES: {"meaning": 2},
    RESUMES: {"lyric": 2},
    UNMAPPED: {"furniture": _CERTAIN / 2},
    MARKED_START: {"furniture": -_CERTAIN, "meaning": -_CERTAIN},
    MARKED_TITLE: {"title": _CERTAIN},
    MARKED_FIELD: {"header": _CERTAIN},
    MARKED_HEADING: {"heading": _CERTAIN},
    MARKED_LYRIC: {"lyric": _CERTAIN},
    MARKED_SWARAS: {"swaras": _CERTAIN},
    IN_A_MEANING: {"meaning": 8},
    MIDWAY: {"title": -4, "furniture": -1},
}

Place = Literal[
    "outside",
    "title",
    "header",
    "preface",
    "caption",
    "pallavi",
    "heading",
    "lyric",
    "swaras",
    "between",
    "aside",
    "under",
    "resumed",
]
"""Where in a song a line stands. Unlike a role, a place tells what may come next.

For example, a remark is in the `preface` above the lyric, `between` its lines, or `under` an
`aside`, which is a heading such as `Meaning`. A `caption` is a heading such as `Tamil` or `Lyrics`.
"""

ROLES_AT: dict[Place, dict[Role, float]] = {
    "outside": {"furniture": 0},
    "title": {"title": 0},
    "header": {"header": 0},
    "preface": {"remark": 0, "furniture": -1.5},
    "caption": {"heading": 0},
    "pallavi": {"heading": 0},
    "heading": {"heading": 0},
    "lyric": {"lyric": 0},
    "swaras": {"swaras": 0},
    "between": {"remark": 0, "meaning": 0, "furniture": -0.75, "header": -2.5},
    "aside": {"heading": 0},
    "resumed": {"lyric": 0},
    "under": {"meaning": 3, "remark": 0.5, "header": -2.5, "swaras": -1},
}
NEEDS: dict[Place, frozenset[str]] = {
    "caption": frozenset({CAPTION}),
    "pallavi": frozenset({PALLAVI, MAYBE_PALLAVI}),
    "heading": frozenset({SECTION}),
    "aside": frozenset({ASIDE}),
    "resumed": frozenset({RESUMES}),
    "swaras": frozenset({SWARAS}),
}

_INTO_THE_LYRIC: dict[Place, float] = {"caption": 0.5, "pallavi": 1.5, "heading": -3, "lyric": 0, "swaras": 0}
_OUT_OF_THE_SONG: dict[Place, float] = {"title": -3.5, "header": -3, "caption": -1, "outside": -4}
_ON_IN_THE_LYRIC: dict[Place, float] = {
    "heading": 0,
    "pallavi": -4,
    "swaras": 0,
    "aside": 0,
    **_OUT_OF_THE_SONG,
}
_AFTER_A_HEADING: dict[Place, float] = {
    **_ON_IN_THE_LYRIC,
    "lyric": 1.5,
    "between": 0,
    "title": -6,
    "header": -6,
}
STEPS: dict[Place, dict[Place, float]] = {
    "outside": {
        "outside": 1.5,
        "title": -0.5,
        "header": -3,
        "caption": -3,
        "pallavi": -2,
        "heading": -8,
        "lyric": -4,
        "swaras": -6,
    },
    "title": {**_INTO_THE_LYRIC, "title": -1.5, "header": 1.5, "preface": 0.5},
    "header": {**_INTO_THE_LYRIC, "title": -2.5, "header": 0, "preface": 0.5, "outside": -3, "aside": -0.5},
    "preface": {**_INTO_THE_LYRIC, "title": -1.5, "header": 0.5, "preface": 0.5, "lyric": -0.5},
    "caption": {**_INTO_THE_LYRIC, "title": -1.5, "header": 0.5, "preface": 0, "caption": -4, "heading": 0},
    "pallavi": _AFTER_A_HEADING,
    "heading": _AFTER_A_HEADING,
    "lyric": {**_ON_IN_THE_LYRIC, "lyric": 0, "between": -1},
    "swaras": {**_ON_IN_THE_LYRIC, "lyric": 0.5, "between": -0.5},
    "between": {**_ON_IN_THE_LYRIC, "lyric": -0.5, "between": 0.3, "title": -3, "outside": -2},
    "aside": {**_ON_IN_THE_LYRIC, "under": 0, "resumed": -1, "pallavi": 0, "title": -6, "header": -6},
    "under": {**_ON_IN_THE_LYRIC, "under": 0, "resumed": -1, "pallavi": -1, "outside": -2},
    "resumed": {**_ON_IN_THE_LYRIC, "lyric": 0, "between": -1},
}
AT_THE_END: dict[Place, float] = {"title": -6, "preface": -4, "caption": -4, "header": -1}
