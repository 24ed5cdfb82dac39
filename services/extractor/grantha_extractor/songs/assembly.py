"""Builds the record of one passage, with the header reader and the section reader."""

from dataclasses import replace
from typing import NamedTuple

from grantha_carnatic.text.scripts import script_of
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.doubts.doubts import NOTATION_SKIPPED, about_reading, about_unplaced, doubt
from grantha_extractor.headers.fields import stated_in, states_field, with_values
from grantha_extractor.headers.header import note_fields, read_header
from grantha_extractor.headers.naming import opening_words
from grantha_extractor.sections.alignment import Aligned, align
from grantha_extractor.sections.apparatus import meanings_in, readings_in
from grantha_extractor.sections.copies import echoes, sort_copies
from grantha_extractor.sections.outline import Block
from grantha_extractor.sections.sections import Layout, lay_out
from grantha_extractor.sections.stanzas import Stanza, StanzaReader
from grantha_extractor.songs.bodies import lay_out_bodies
from grantha_extractor.songs.obeying import as_marked, marked_meanings, obey, take_fields
from grantha_extractor.songs.records import Origin, record_of
from grantha_extractor.text.cleaning import as_printed
from grantha_extractor.text.lines import Header, Line, Passage


class Assembled(NamedTuple):
    record: ExtractionRecord
    aligned: Aligned
    """The record's stanzas, with the lines that they are made of."""


def assemble(passage: Passage, origin: Origin) -> Assembled | None:
    """None if the passage has no lyric."""
    if not passage.is_composition:
        return None
    misread, lines = passage.reader.method == "OCR", passage.lines
    marked = [line for line in passage.with_surroundings if line.marks]
    header = replace(passage.header)
    take_fields([line for line in marked if line.marked("title")], header, ())
    if passage.bodies:
        layout = lay_out_bodies(
            list(map(as_marked, passage.bodies)) if marked else passage.bodies, misread=misread
        )
        layout.unplaced += layout.header
        above = _read_later_fields(layout, header)
    else:
        layout = lay_out(
            with_values(as_marked(lines) if marked else lines), misread=misread, has_title=bool(header.title)
        )
        above = read_header(layout.header, header) + _read_later_fields(layout, header)
    is_vouched_for = passage.bodies or passage.citation or passage.is_notated or header.ragas or header.tala
    if not (is_vouched_for or marked or any(block.heading for block in layout.lyric)):
        if not passage.is_from_plug_in:
            return None
        layout.doubts.append(doubt("no-labels", *lines[:1]))
    take_fields(marked, header, [line for block in layout.lyric for line in block.lines])
    note_fields(passage.fallback, header)
    header.title = header.title or passage.fallback.get("title")
    read = StanzaReader(header, layout.lyric)
    for stanza in read.stanzas if misread else ():
        stanza.lines = [line._replace(text=as_printed(line.text)) for line in stanza.lines]
    copies = sort_copies(read.stanzas)
    if marked:
        obey(copies, lines)
    if not copies.lyrics:
        return None
    aligned = align(copies.lyrics)
    others = aligned.left_over + copies.strangers
    translations = [stanza for stanza in others if _is_translation(stanza, aligned)]
    strays = [line for stanza in others if not _is_translation(stanza, aligned) for line in stanza.lines]
    explaining = [
        *(block for block in layout.asides if block.role == "meaning"),
        *(Block("meaning", stanza.heading, stanza.lines) for stanza in translations),
        *(Block("meaning", None, run) for run in marked_meanings(passage.with_surroundings)),
    ]
    readings = [note for block in layout.asides if block.role == "readings" for note in readings_in(block)]
    warnings = [
        *about_unplaced("unplaced-header", above),
        *about_unplaced("unplaced-text", layout.unplaced + read.unplaced + strays),
        *layout.doubts,
        *(about_reading(header, aligned.structure, lines) if passage.bodies else ()),
        *([NOTATION_SKIPPED] if copies.has_notation or layout.has_notation else []),
    ]
    inferred = passage.inferred | _take_stated(passage, header)
    if passage.bodies and not header.title:
        header.title = opening_words(aligned.structure[0].lines[0].text)
        inferred = inferred | {"title": "lyric"}
    found = replace(
        passage,
        header=header,
        inferred=inferred,
        footnotes=[*passage.footnotes, *readings],
        meanings=[*passage.meanings, *meanings_in(explaining, aligned)],
        warnings=[*passage.warnings, *warnings],
    )
    return Assembled(record_of(found, aligned, origin), aligned)


def _take_stated(passage: Passage, header: Header) -> dict[str, str]:
    """Fills in what a person has stated of the whole document, and returns the fields that it gave."""
    stated = {name: value for name, value in passage.stated or () if value}
    taken = {
        name: value for name, value in stated.items() if name in passage.inferred or not getattr(header, name)
    }
    for name, value in taken.items():
        setattr(header, name, value)
    return {"musicalForm" if name == "form" else name: "curator" for name in taken}


def _read_later_fields(layout: Layout, header: Header) -> list[Line]:
    """Takes fields from below the first lyric, and returns the lines of later headers that state none."""
    notes = (line for block in layout.asides if block.role in ("notes", "readings") for line in block.lines)
    for line in notes:
        if states_field(line.text):
            note_fields(stated_in(line.text).values, header)
    unplaced = []
    for line in layout.later_headers:
        lead, values = stated_in(line.text)
        if script_of(line.text) == "latin" or not header.ragas:
            note_fields(values, header)
        if lead and not echoes(lead, header.title or "", 66):
            unplaced.append(line)
    return unplaced


def _is_translation(stanza: Stanza, aligned: Aligned) -> bool:
    """Sources that give a lyric in several scripts put its Tamil meaning right after the Tamil text."""
    return stanza.script == "tamil" and aligned.structure[0].script != "tamil" and "tamil" in aligned.scripts
