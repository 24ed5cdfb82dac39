"""What can be seen of a line, for a habit to be made of. A trait is a kind and perhaps a value: `size:14`.

A source's habits are stored with these names in them, so a kind keeps its meaning from release to release.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grantha_carnatic.music.labels import WORD
from grantha_carnatic.text.scripts import script_of
from grantha_contracts.marks import MarkRole
from grantha_extractor.headers.fields import name_in
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.signs import signs_in
from grantha_extractor.sections.copies import echoes
from grantha_extractor.text.lines import Line
from grantha_extractor.text.marked import FIELDS, OF_SECTIONS, is_left_out, sung_words


class TraitKind(NamedTuple):
    cost: float
    """How much the marks must speak for a trait of this kind, in log odds, before it is believed."""
    wording: str
    is_telling: bool = False
    """Whether one marked line is enough to learn from."""


KINDS = {
    "words": TraitKind(1.0, "read “{}”", True),
    "begins": TraitKind(1.2, "are one word that begins with “{}”", True),
    "markup": TraitKind(1.2, "are set as {}", True),
    "label": TraitKind(1.4, "open with “{}”", True),
    "lead": TraitKind(1.8, "open with “{}”", True),
    "bold": TraitKind(1.6, "are bold", True),
    "size": TraitKind(1.5, "are in type of size {}", True),
    "english": TraitKind(1.2, "are in English", True),
    "prose": TraitKind(1.6, "run on as prose", True),
    "swaras": TraitKind(1.2, "are only swaras", True),
    "link": TraitKind(1.6, "are links", True),
    "bracketed": TraitKind(2.0, "are all in brackets", True),
    "field": TraitKind(2.4, "state a field", True),
    "below": TraitKind(2.8, "stand just below “{}”", True),
    "above": TraitKind(3.0, "stand just above “{}”", True),
    "below-label": TraitKind(3.0, "stand just below a line that opens with “{}”", True),
    "above-label": TraitKind(3.2, "stand just above a line that opens with “{}”", True),
    "under": TraitKind(2.2, "stand under the heading “{}”", True),
    "numbered": TraitKind(1.7, "open with a number", True),
    "script": TraitKind(1.5, "are in {} script", True),
    "capitals": TraitKind(2.4, "are in capitals", True),
    "plain": TraitKind(2.5, "are not bold"),
    "verse": TraitKind(2.0, "look like verse"),
    "short": TraitKind(2.8, "are short"),
    "opens": TraitKind(2.0, "open with “{}”"),
    "ends": TraitKind(2.4, "end in “{}”"),
    "has": TraitKind(3.6, "have the word “{}”"),
    "gap": TraitKind(1.8, "follow a gap"),
    "no-gap": TraitKind(2.5, "follow no gap"),
    "wide-gap": TraitKind(2.2, "follow a wide gap"),
    "rule": TraitKind(1.8, "stand below a rule"),
    "gap-below": TraitKind(2.2, "have a gap below"),
    "page": TraitKind(2.0, "open a page"),
    "first": TraitKind(2.0, "open the document"),
    "after-ending": TraitKind(2.8, "follow a line that ends in “{}”"),
    "below-swaras": TraitKind(1.8, "stand just below swaras", True),
    "above-field": TraitKind(2.4, "stand just above a field"),
    "below-bold": TraitKind(2.8, "stand just below a bold line"),
    "nth": TraitKind(1.8, "are line {} of their song"),
    "nth-last": TraitKind(2.4, "are line {} from their song's end"),
    "paragraph": TraitKind(4.0, "are in the {} paragraphs of their song"),
    "alternate": TraitKind(4.0, "are the {} lines of their paragraph"),
    "stanza": TraitKind(1.6, "open stanza {} of their song"),
    "later-stanza": TraitKind(1.8, "open a stanza after the first {}"),
    "sung": TraitKind(2.4, "are sung line {} of their song"),
}
_OF_SIGNS = {
    sign.ENGLISH: "english",
    sign.SOME_ENGLISH: "english",
    sign.PROSE: "prose",
    sign.SWARAS: "swaras",
    sign.BRACKETED: "bracketed",
    sign.FIELD: "field",
    sign.VERSE: "verse",
}
_HEADS = (sign.PALLAVI, sign.SECTION, sign.ASIDE, sign.CAPTION, sign.LARGER, sign.BOLD)
_NUMBER = re.compile(r"\d+")
_REPEATS = re.compile(r"(\W)\1{2,}")
_NUMBERED = re.compile(r"\W{0,3}\d{1,4}\b")
_LABEL = re.compile(
    r"[^\s:=]{1,20}(?: [^\s:=]{1,14})?(?: ?[:=]| [~–—-](?= ))"
    r"|[^\s\d]{2,20} ?\d+"
    r"|[@$#%\\\[<(][^\s:=]{1,16}(?= )"
)
_SYMBOLS = r"[!-/:-@\[-`{-~।॥–—•“”‘’«»]"
_LEAD = re.compile(f"{_SYMBOLS}{{1,3}}")
_ENDING = re.compile(rf"(?:{_SYMBOLS}|\d|\s(?={_SYMBOLS}|\d))+$")
_LONGEST_WORDS, _SHORT, _FIRST_LINES, _FIRST_WORDS, _STEM = 120, 24, 8, 8, 8


def signs_on(line: Line) -> frozenset[str]:
    return line.verdict.signs if line.verdict and not line.shows(sign.UNMAPPED) else signs_in(line.text)


def is_sung(line: Line) -> bool:
    """Whether it is lyric, as far as its marks and its draft tell."""
    if line.marks and (sung_words(line) or is_left_out(line) or line.marked("swaras", "skip", *FIELDS)):
        return bool(sung_words(line))
    return (
        line.role == "lyric"
        or (line.shows(sign.VERSE) and line.role == "furniture")
        or (not line.verdict and sign.VERSE in signs_on(line))
    )


def is_read_as(line: Line, role: MarkRole) -> bool:
    """Whether the draft gives the line the role already. Any sung line may open a section."""
    if role in FIELDS and (mark := line.marked(role)):
        stated = told_in(line.text).values.get(role) if line.role == "header" else None
        return bool(stated) and name_in(stated or "") == name_in(mark.value or stated or "")
    if role == "skip":
        return line.role in ("furniture", "remark") and not line.shows(sign.VERSE)
    return line.role == ("lyric" if role in OF_SECTIONS else role)


def worded(trait: str) -> str:
    kind, _, value = trait.partition(":")
    return KINDS[kind].wording.format(value) if kind in KINDS else f"have the trait {trait}"


def traits_of(lines: Sequence[Line]) -> Iterator[list[str]]:
    """Each line's traits, apart from those of its place in a song."""
    shapes = [_shape(line.text) for line in lines]
    heading = ""
    for at, line in enumerate(lines):
        own = [*_of_words(line, shapes[at]), *_of_style(line), *_of_neighbours(lines, shapes, at)]
        if len(line.text) < 40 and (line.text.endswith(":") or not signs_on(line).isdisjoint(_HEADS)):
            heading = shapes[at]
        elif heading:
            own.append(f"under:{heading}")
        yield own


def places_in_songs(lines: Sequence[Line], starts: Collection[int]) -> Iterator[tuple[int, str]]:
    """The traits of lines by their place in a song. `starts` has the index of each song's first line."""
    ordered = sorted(starts)
    for start, end in zip(ordered, [*ordered[1:], len(lines)], strict=False):
        yield from ((at, f"nth:{at - start + 1}") for at in range(start, min(end, start + _FIRST_LINES)))
        yield from ((end - back, f"nth-last:{back}") for back in (1, 2, 3) if end - back > start)
        paragraph = row = 0
        for at in range(start, end):
            paragraph, row = (
                (paragraph + 1, 1) if lines[at].after_gap or at == start else (paragraph, row + 1)
            )
            yield at, f"paragraph:{'odd' if paragraph % 2 else 'even'}"
            yield at, f"alternate:{'odd' if row % 2 else 'even'}"


def places_in_lyrics(lines: Sequence[Line], starts: Collection[int]) -> Iterator[tuple[int, str]]:
    stanza = sung = 0
    is_parted, first = True, ""
    for at, line in enumerate(lines):
        if at in starts:
            stanza, sung, is_parted = 0, 0, True
        is_parted = is_parted or line.after_gap
        if not is_sung(line):
            continue
        if sung and is_parted and len(line.text) > _SHORT and echoes(line.text, first, 85):
            stanza = sung = 0  # the song is printed again
        first = first if sung else line.text
        sung += 1
        yield from [(at, f"sung:{sung}")] * (sung <= _FIRST_LINES)
        if is_parted:
            stanza, is_parted = stanza + 1, False
            yield from [(at, f"stanza:{stanza}")] * (stanza < 3)
            yield from ((at, f"later-stanza:{each}") for each in (1, 2) if stanza > each)


def _shape(text: str) -> str:
    """The text with `#` for each number, and with no sign more than three times running."""
    return _REPEATS.sub(r"\1\1\1", _NUMBER.sub("#", text[:_LONGEST_WORDS].casefold().replace(" :", ":")))


def _ending(text: str) -> str:
    ending = _ENDING.search(text[-12:])
    return _shape(ending[0].replace(" ", "")) if ending else ""


def _of_words(line: Line, shape: str) -> Iterator[str]:
    text = line.text
    yield from (f"words:{shape}", f"script:{script_of(text) or 'no'}")
    yield from {_OF_SIGNS[each] for each in signs_on(line) if each in _OF_SIGNS}
    yield from [f"begins:{shape[:_STEM]}"] * (" " not in text and len(text) > _STEM)
    if _NUMBERED.match(text):
        yield "numbered"
    elif label := _LABEL.match(text):
        yield f"label:{_shape(label[0])}"
    if lead := _LEAD.match(text):
        yield f"lead:{lead[0][0]}{'#' * bool(_NUMBERED.match(text))}"
    if ending := _ending(text):
        yield f"ends:{ending}"
    words = WORD.findall(shape)[:_FIRST_WORDS]
    yield from (f"opens:{word}" for word in words[:1])
    yield from (f"has:{word}" for word in set(words[1:]))
    yield from ["short"] * (len(text) <= _SHORT) + ["capitals"] * text.isupper()


def _of_style(line: Line) -> Iterator[str]:
    yield from (f"markup:{each}" for each in line.markup)
    yield from ("bold" if line.bold else "plain", "gap" if line.after_gap else "no-gap")
    yield from [f"size:{round(line.size)}"] * bool(line.size) + ["link"] * line.is_link
    yield from ["wide-gap"] * line.after_wide_gap + ["rule"] * line.after_rule


def _of_neighbours(lines: Sequence[Line], shapes: Sequence[str], at: int) -> Iterator[str]:
    if at:
        above = lines[at - 1]
        yield from (f"below-label:{_shape(it[0])}" for it in [_LABEL.match(above.text)] if it)
        yield from [f"below:{shapes[at - 1]}"] * (len(shapes[at - 1]) < 40)
        yield from (f"after-ending:{ending}" for ending in [_ending(above.text)] if ending)
        yield from ["page"] * (above.page != lines[at].page) + ["below-bold"] * above.bold
        yield from ["below-swaras"] * (sign.SWARAS in signs_on(above))
    else:
        yield "first"
    if at + 1 < len(lines):
        below = lines[at + 1]
        yield from (f"above-label:{_shape(it[0])}" for it in [_LABEL.match(below.text)] if it)
        yield from [f"above:{shapes[at + 1]}"] * (len(shapes[at + 1]) < 40) + ["gap-below"] * below.after_gap
        yield from ["above-field"] * (not signs_on(below).isdisjoint((sign.FIELD, sign.KNOWN_NAME)))
