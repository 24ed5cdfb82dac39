"""Makes lines ready to be weighed: each holds one thing, without the signs that a typist's markup adds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.fuzz import partial_ratio

from grantha_carnatic.music.closing_labels import closing_label, cut_at_labels
from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of, sound
from grantha_extractor.headers.fields import stated_in, states_field, with_values
from grantha_extractor.headers.statements import is_pace, told_in
from grantha_extractor.roles.signs import signs_in
from grantha_extractor.roles.weights import BARRED, CLOSING_LABEL, VERSE
from grantha_extractor.sections.outline import aside_named
from grantha_extractor.text.lines import Line
from grantha_extractor.text.swaras import is_notation_row

_BARE_NUMBER = re.compile(r"([1-9]\d?) (?=[^\W\d]|\()")
_MOST_MARKS, _LEAST_WRAPPED = 10, 5
_GLOSSED = re.compile(r"(?P<sung>[^\s:=(]+(?: [^\s:=(]+){1,30}?) (?:[-–—=|] |\()(?P<gloss>[A-Za-z].+)")
_LABELLED = re.compile(r"(?P<label>[^\s:]{1,16}) ?: (?P<sung>.+)")
_WRAPPED = re.compile(r"(?P<sigil>(?:(?:[$@%#;{<>~=*•]+|//|\\[a-z]++\*?) ?)++)(?P<rest>.+?)[ }>~=*]*")


def prepared(lines: Sequence[Line]) -> list[Line]:
    lines = list(_without_row_labels(list(_without_glosses(list(_unwrapped(lines))))))
    return list(_one_thing_a_line(_with_plain_numbers(with_values(lines))))


def _without_glosses(lines: Sequence[Line]) -> Iterator[Line]:
    """Parts sung words from the English beside them."""
    found = (_GLOSSED.fullmatch(line.text) for line in lines)
    glossed = {at: each for at, each in enumerate(found) if each and is_english(each["gloss"])}
    glossed = _where_only_sung(lines, {at: it for at, it in glossed.items() if _is_verse(it["sung"])})
    for at, line in enumerate(lines):
        if at in glossed:
            yield line._replace(text=glossed[at]["sung"])
            yield Line(glossed[at]["gloss"].rstrip(")"), line.page, line.size, markup=line.markup)
        else:
            yield line


def _without_row_labels(lines: Sequence[Line]) -> Iterator[Line]:
    """Makes a label such as `Sahityam:` or `Telugu:` the markup of its row, and so the swaras' beside it."""
    found = {at: each for at, line in enumerate(lines) if (each := _LABELLED.fullmatch(line.text))}
    of_words = {
        at: it for at, it in found.items() if it["label"] == "L" or aside_named(it["label"]) == "lyric"
    }
    sung = _where_only_sung(lines, {at: it for at, it in of_words.items() if _is_verse(it["sung"])})
    for at, line in enumerate(lines):
        if (
            sung
            and at in found
            and (at in of_words or (at + 1 in sung and is_notation_row(found[at]["sung"])))
        ):
            line = line._replace(text=found[at]["sung"], markup=(*line.markup, f"{found[at]['label']}:"))
        yield line


def _is_verse(text: str) -> bool:
    return signs_in(text) <= {VERSE, BARRED, CLOSING_LABEL}


def _where_only_sung(lines: Sequence[Line], found: dict[int, re.Match[str]]) -> dict[int, re.Match[str]]:
    """The matches, unless there is just one, or their words are printed plain too, as a meaning's are."""
    plain = sound(" ".join(it.text for at, it in enumerate(lines) if at not in found)) if found else ""
    new = sum(partial_ratio(sound(each["sung"]), plain) < 85 for each in found.values())
    return found if new > max(1, len(found) / 2) else {}


def _unwrapped(lines: Sequence[Line]) -> Iterator[Line]:
    """Makes a sigil the line's markup, if it opens a label, as in `$PALLAVI`, or many lines."""
    found = [_WRAPPED.fullmatch(line.text) for line in lines]
    used = Counter(each["sigil"].strip() for each in found if each)
    least = max(_LEAST_WRAPPED, len(lines) / 4)
    for line, each in zip(lines, found, strict=True):
        sigil, rest = (each["sigil"].strip(), each["rest"]) if each else ("", "")
        is_usual = used[sigil] >= least and sigil not in "#%" and script_of(rest)
        if rest and (is_usual or heading_of(rest) or aside_named(rest) or states_field(rest)):
            line = line._replace(text=rest, markup=(*line.markup, sigil))
        yield line


def _one_thing_a_line(lines: Iterable[Line]) -> Iterator[Line]:
    """Parts a heading from a field beside it, and stanzas that share a line. Joins a label to its stanza."""
    held: list[Line] = []
    for line in lines:
        heading, closing = heading_of(line.text), closing_label(line.text)
        if closing and not closing.rest and held and not line.after_gap and not heading_of(held[-1].text):
            held[-1] = held[-1]._replace(text=f"{held[-1].text} {line.text}")
            continue
        yield from held
        if heading and heading.rest and _is_only_fields(heading.rest):
            texts = [heading.rest, heading.label][:: 1 if heading.kind == "PALLAVI" else -1]
        elif heading and heading.style == "run-on" and is_pace(heading.rest):
            texts = [f"{heading.label} ({heading.rest})"]
        elif heading and (second := heading_of(heading.rest)) and second.kind == "MADHYAMAKALA":
            texts = [heading.label, heading.rest]
        else:
            texts = cut_at_labels(line.text) if len(line.text) > 40 else [line.text]
        held = [
            line if texts[0] == line.text else line._replace(text=texts[0]),
            *(Line(it, line.page, line.size, markup=line.markup) for it in texts[1:]),
        ]
    yield from held


def _with_plain_numbers(lines: Sequence[Line]) -> Iterator[Line]:
    """Makes `2 tappulu` into `2. tappulu` in a series of stanzas. Elsewhere the 2 is a footnote's mark."""
    last = 0
    for at, line in enumerate(lines):
        if found := _BARE_NUMBER.match(line.text):
            number, opens = int(found[1]), line.after_gap or (at > 0 and bool(heading_of(lines[at - 1].text)))
            later = (
                each for each in lines[at + 1 : at + 14] if each.after_gap and _BARE_NUMBER.match(each.text)
            )
            has_next = any(each.text.startswith(f"{number + 1} ") for each in later)
            if opens and (has_next or (line.after_gap and number == last + 1 > 1)):
                last, line = number, line._replace(text=f"{number}. {line.text[found.end() :]}")
            elif number < _MOST_MARKS and not stated_in(line.text).values and not is_english(line.text):
                line = line._replace(text=line.text[found.end() :])
        yield line


def _is_only_fields(text: str) -> bool:
    told = told_in(text)
    return told.sureness == "known" and not told.lead
