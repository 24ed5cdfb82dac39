"""Checks a finished record for what no song has, and a document's records against each other."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from statistics import median

from rapidfuzz.fuzz import ratio

from grantha_carnatic.text.english import english_share, is_english
from grantha_carnatic.text.scripts import romanised, script_of, sound
from grantha_contracts.record import ExtractionRecord, ReadingWarning, Section
from grantha_extractor.doubts.doubts import about_unplaced, doubt
from grantha_extractor.headers.fields import name_in, states_field
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.signs import label_of, signs_in
from grantha_extractor.text.lines import Line, Passage
from grantha_extractor.text.swaras import is_notation_row

_RANK = {"PALLAVI": 0, "ANUPALLAVI": 1}
_LONGEST_SECTION, _LONGEST_PALLAVI, _LONGEST_LINE, _LEAST_BOOK = 1200, 800, 300, 3
_LONGEST_LABEL, _MOST_ENGLISH, _UNEVEN, _SAME_LYRIC = 28, 0.35, 0.75, 92
_DEBRIS = re.compile(r"\d\d|(?<![^\s(])\d(?![^\s).])|[=@#<>{}$`]|\\[a-z]{3}|&\w+;|\S ?: \S|https?:|, ?,|__")
_SUNG_DIGITS = re.compile(r"(?<=[\u0b80-\u0bff])[1-4]|\(\d\)")
"""Tamil marks a letter's sound with one, and `(2)` says to sing a line twice."""
_MAY_BE_SWARAS = re.compile(r"[|;,।॥]|(?:\b\S{1,3} ){4}")
_OF_A_PALLAVI = re.compile(r"\b(?:anu)?pallavi\b")
_OF_A_TALA = re.compile(r"(?<!t)talam?$")
_SHORTEST_LINE = 10
_NUMBER = re.compile(r"\d+")
_TITLED = re.compile(r"(\d{1,4})[.)] ?[^\d\s]")


def about_record(record: ExtractionRecord, lines: Sequence[Line]) -> Iterator[ReadingWarning]:
    texts = [{it.section_order: it.text for it in variant.sections} for variant in record.lyric_variants]
    whole = max(texts, key=len)
    yield from _about_order([(it, whole.get(it.order, "")) for it in record.sections])
    worded = [it.order for it in record.sections if "SWARA" not in it.type]
    sung = [line for each in texts for order in worded for line in each.get(order, "").split("\n") if line]
    yield from about_unplaced("not-lyric", (Line(text) for text in sung if _is_debris(text)))
    if len(uncued := [len(text) for text in sung if text[0] != "("]) > 4 and median(uncued) < _SHORTEST_LINE:
        yield doubt("broken-lines", Line(sung[0]))
    sizes = [sum(len(sound(each[order])) for order in worded if order in each) for each in texts if texts[1:]]
    if sizes and min(sizes) < _UNEVEN * max(sizes):
        yield doubt("uneven-scripts", Line([*texts[sizes.index(min(sizes))].values()][-1].split("\n")[-1]))
    yield from about_unplaced("two-headers", _second_ragas(lines) if len(record.ragas) < 2 else ())
    yield from about_unplaced("two-headers", _titles_amid(lines, whole.values()))


def _about_order(sections: Sequence[tuple[Section, str]]) -> Iterator[ReadingWarning]:
    def number(section: Section) -> int | None:
        return int(found[0]) if (found := _NUMBER.search(section.label or "")) else None

    def opening(text: str) -> Line:
        return Line(text.partition("\n")[0])

    first, text = sections[0]
    is_a_scrap = not first.label and " " not in text and sections[1:] and len(text) < 2 * _SHORTEST_LINE
    if is_a_scrap or (first.type != "PALLAVI" and number(first) != 1):
        yield doubt("odd-order", opening(text))
    counted: dict[str, int] = {}
    for (last, _), (section, text) in pairwise(sections):
        counted |= {last.type: before} if (before := number(last)) else {}
        is_early = section.type in _RANK and _RANK[section.type] <= _RANK.get(last.type, 2)
        own, before = number(section), counted.get(section.type)
        if is_early or (own and before and (own <= before or (own > before + 1 and number(last)))):
            yield doubt("odd-order", opening(text))
    if len(sections) > 2 and sections[-1][0].type == "OTHER":  # a viruttam comes before its song
        yield doubt("odd-order", opening(sections[-1][1]))
    for section, text in sections if sections[1:] or first.label else ():
        is_most = section.type == "PALLAVI" and len(text) > sum(len(it) for _, it in sections) / 2
        if len(text) > (_LONGEST_PALLAVI if is_most else _LONGEST_SECTION):
            yield doubt("long-section", opening(text))


def _is_debris(text: str) -> bool:
    """`caraNam` is also a sung word, and `(pallavi)` a cue."""
    if len(text) < _LONGEST_LABEL and not text.endswith(")"):
        label = label_of(text) if text.count(" ") < 3 else None
        if (label and not label.rest and script_of(text)) or _OF_A_PALLAVI.search(romanised(text)):
            return True
    if text.count(" ") < 2 and _OF_A_TALA.search(romanised(text)):
        return True
    if len(text) > _LONGEST_LINE or _DEBRIS.search(_SUNG_DIGITS.sub("", text)):
        return True
    if text.isascii() and (is_english(text) or english_share(text) > _MOST_ENGLISH):
        return True
    return bool(_MAY_BE_SWARAS.search(text)) and is_notation_row(text)


def _second_ragas(lines: Sequence[Line]) -> Iterator[Line]:
    """The lines that state another raga than the first does, in the same script."""
    first: dict[str | None, str] = {}
    for line in lines:
        if line.role != "lyric" and not line.marks and states_field(line.text):
            heard = sound(name_in(told_in(line.text).values.get("raga", "")))
            if heard and ratio(first.setdefault(script_of(line.text), heard), heard) < 60:
                yield line


def _titles_amid(lines: Sequence[Line], texts: Iterable[str]) -> Iterator[Line]:
    """The songs' numbers, and the lines set as titles, that stand between the sections of one script."""
    openings = {text.partition("\n")[0] for text in texts}
    starts = {line.text: at for at, line in reversed(list(enumerate(lines))) if line.text in openings}
    for line in lines[min(starts.values()) : max(starts.values())] if starts else ():
        is_displayed = (
            line.shows(sign.LARGER) and sign.VERSE in signs_in(line.text) and not label_of(line.text)
        )
        yield from [line] * (line.shows(sign.SERIAL) or (is_displayed and line.text not in openings))


def about_book(records: Sequence[ExtractionRecord], passages: Sequence[Passage]) -> dict[int, ReadingWarning]:
    """The doubts that records raise about each other, by index. `passages` has each song's."""
    firsts = [each.lines[0] for each in passages]
    found = {at: doubt("numbers-skip", firsts[at]) for at in _off_the_count([it.text for it in firsts])}
    titles = Counter(it.title for it in records if "title" not in it.inferred)
    by_opening: dict[str, tuple[int, str]] = {}
    for at, record in enumerate(records if records[1:] else ()):
        if at and _is_nameless(record) and not _is_nameless(records[at - 1]):
            found[at] = doubt("no-header", firsts[at])
        if titles[record.title] >= _LEAST_BOOK:
            found[at] = doubt("repeated-title", firsts[at])
        lyric = sound(" ".join(it.text for it in record.lyric_variants[0].sections)[:400])
        other, its = by_opening.setdefault(lyric[:16], (at, lyric))
        if other != at and ratio(lyric, its) > _SAME_LYRIC:
            found[at] = doubt("repeated-lyric", firsts[at])
    return {at: doubt("numbers-skip", line) for at, line in _skipped_titles(passages)} | {
        at: warning.but(line=1, page=firsts[at].page)
        for at, warning in found.items()
        if not any(mark.by == "person" for mark in firsts[at].marks)
    }


def _is_nameless(record: ExtractionRecord) -> bool:
    return "title" in record.inferred and not (record.ragas or record.tala)


def _skipped_titles(passages: Sequence[Passage]) -> Iterator[tuple[int, Line]]:
    """Where the songs' numbers skip one, the line that has it, however few of the songs were found."""
    numbered = [
        (at, int(it[1])) for at, each in enumerate(passages) if (it := _TITLED.match(each.lines[0].text))
    ]
    for (at, own), (to, later) in pairwise(numbered):
        between = (
            (nth, line)
            for nth in range(at, to)
            for line in (*passages[nth].lines[nth > at :], *passages[nth].after)
        )
        titles = (
            (nth, line)
            for nth, line in (between if later > own + 1 else ())
            if (it := _TITLED.match(line.text)) and int(it[1]) == own + 1 and not line.marks
        )
        yield from islice(titles, 1)


def _off_the_count(firsts: Sequence[str]) -> Iterator[int]:
    """Where most songs are numbered in order: those between two numbers that count more songs, or fewer."""
    numbers = [int(found[0][:6]) if (found := _NUMBER.search(text[:20])) else None for text in firsts]
    numbered = [(at, number) for at, number in enumerate(numbers) if number is not None]
    steps = [(at, to, later - own) for (at, own), (to, later) in pairwise(numbered)]
    if sum(step == 1 for *_, step in steps) > max(1, len(firsts) / 2):
        for at, to, step in steps:
            yield from range(at, to) if 0 < step < 4 and step != to - at else ()
