"""Makes a song's header and stanzas what its marks say, whatever the reader would have made of them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from grantha_carnatic.music.closing_labels import closing_label
from grantha_carnatic.music.labels import heading_of, short_heading_of
from grantha_carnatic.text.scripts import script_of, sound
from grantha_extractor.headers.fields import name_in
from grantha_extractor.headers.header import note_fields
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles.signs import label_of
from grantha_extractor.sections.copies import Copies
from grantha_extractor.sections.outline import aside_named
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.text.lines import Header, Line
from grantha_extractor.text.marked import FIELDS, NAMES, OPENERS, heading_on, is_left_out, sung_words


def as_marked(lines: Iterable[Line]) -> list[Line]:
    """The lines for the section reader: none that is left out, and each marked field with a plain label."""
    kept = []
    for line in lines:
        if line.marked(*NAMES):
            values = told_in(line.text).values | {it.role: it.value for it in line.marks if it.role in NAMES}
            kept.append(line._replace(text=" | ".join(f"{field}: {name}" for field, name in values.items())))
        elif not (is_left_out(line) or (line.marked("title") and not sung_words(line))):
            kept.append(line)
    return kept


def take_fields(lines: Sequence[Line], header: Header, lyric: Sequence[Line]) -> None:
    """Of several marks the first of a person's holds. A raga amid the `lyric` only changes a ragamalika's."""
    for field in FIELDS:
        marks = [
            mark
            for line in lines
            if (mark := line.marked(field)) and mark.value
            if not (field == "raga" and lyric and lyric[0].at < line.at < lyric[-1].at)
        ]
        if not marks:
            continue
        value = min(marks, key=lambda mark: mark.by != "person").value or ""
        if field == "title":
            header.title = value
        elif field != "raga":
            setattr(header, field, None)
        elif not (header.ragas and sound(header.ragas[0].name) == sound(name_in(value))):
            header.ragas = []
        note_fields({field: value}, header)


def marked_meanings(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Each run of them, less a label such as `Gist:`. A sung word that is being explained is no label."""
    runs = groupby(lines, key=lambda line: bool(line.marked("meaning")))
    heard = cache(lambda: sound(" ".join(line.text for line in lines if not line.marked("meaning"))))
    for first, *rest in (run for is_meaning, run in runs if is_meaning):
        label, _, words = first.text.partition(": ")
        is_gloss = any(": " in each.text for each in rest) or " " in label or label_of(first.text)
        is_label = words and (aside_named(label) == "meaning" or not (is_gloss or sound(label) in heard()))
        yield [first._replace(text=words) if is_label else first, *rest]


def obey(copies: Copies, lines: Sequence[Line]) -> None:
    """Changes the stanzas until every mark on the lines holds."""
    _take_out_swaras(copies, {line.at for line in lines if line.marked("swaras") and not sung_words(line)})
    held = {line.at for stanzas in copies.lyrics.values() for each in stanzas for line in each.lines}
    heard = sound(" ".join(each.text for stanzas in copies.lyrics.values() for each in stanzas))
    for line in lines:
        words = sung_words(line)
        is_copy = all(mark.by == "habit" for mark in line.marks) and sound(words) in heard
        if words and line.at not in held and not is_copy:
            closing = closing_label(words)
            held |= _bring_in(copies, line._replace(text=closing.rest if closing and closing.rest else words))
    sung = sorted(held)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.marked("same-section", *OPENERS) and (at := bisect_left(sung, line.at)) < len(sung):
            is_empty = sung[at] != line.at and (
                sung_words(line) or (following and following.marked(*OPENERS))
            )
            is_doubtful = sung[at] > (following or line).at and all(it.by == "habit" for it in line.marks)
            if not (is_empty or is_doubtful):
                _set_break(copies, line, sung[at])


def _take_out_swaras(copies: Copies, rows: set[tuple[int, int]]) -> None:
    for script, stanzas in list(copies.lyrics.items()) if rows else ():
        for stanza in (each for each in stanzas if "SWARA" not in each.kind):
            stanza.lines = [line for line in stanza.lines if line.at not in rows]
        stanzas[:] = [each for each in stanzas if each.lines]
        if not stanzas:
            del copies.lyrics[script]


def _bring_in(copies: Copies, line: Line) -> set[tuple[int, int]]:
    """Puts a line into the lyric, with the rest of its stanza if that was set aside. Returns those lines."""
    if not (script := script_of(line.text)):
        return set()
    stranger = next((it for it in copies.strangers if any(each.at == line.at for each in it.lines)), None)
    if not stranger and script not in copies.lyrics:  # one line makes no second script
        script = next(iter(copies.lyrics), script)
    stanzas = copies.lyrics.setdefault(script, [])
    above = sum(each.lines[0].at < line.at for each in stanzas)
    if stranger:
        copies.strangers.remove(stranger)
        stranger.kind = "CHARANAM" if above and not stranger.heading else stranger.kind
        stanzas.insert(above, stranger)
        return {each.at for each in stranger.lines}
    if not stanzas:
        stanzas.append(Stanza("PALLAVI", script))
    stanzas[max(0, above - 1)].insert(line)
    return {line.at}


def _set_break(copies: Copies, marked: Line, first: tuple[int, int]) -> None:
    """Opens a section at the sung line `first`, or closes the break before it."""
    stanzas, at, row = next(
        (stanzas, at, row)
        for stanzas in copies.lyrics.values()
        for at, stanza in enumerate(stanzas)
        for row, line in enumerate(stanza.lines)
        if line.at == first
    )
    heading = heading_on(marked, heading_of(marked.text) or short_heading_of(marked.text))
    if not heading or heading.kind == "MADHYAMAKALA":
        if at and not row:
            at, row = at - 1, len(stanzas[at - 1].lines)
            stanzas[at].extend(stanzas.pop(at + 1))
        stanzas[at].madhyamakala = row if heading else stanzas[at].madhyamakala
        return
    if row:
        at += 1
        stanzas.insert(at, stanzas[at - 1].split_off(row))
    stanzas[at].kind, stanzas[at].heading = heading.kind, heading
