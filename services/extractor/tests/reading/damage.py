"""Damages right readings, as a reader might have misread them, to see whether the checks notice."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.record import ExtractionRecord, SectionText
from grantha_extractor.doubts.confidence import cost_of
from grantha_extractor.doubts.doubts import SERIOUS
from grantha_extractor.doubts.oddities import about_book
from grantha_extractor.draft import draft_of
from grantha_extractor.headers.naming import opening_words
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs.assembly import assemble
from grantha_extractor.songs.records import Origin, checked
from grantha_extractor.text.lines import Passage


class Reading(NamedTuple):
    record: ExtractionRecord
    passage: Passage


def readings(document):
    draft = draft_of(document, packaged_rules(), ExtractorSettings())
    origin = Origin(document.url, draft.source, "0" * 64, datetime.now(UTC))
    return [Reading(song.record, each) for each in draft.passages if (song := assemble(each, origin))]


def is_noticed(songs):
    warnings = [warning for song in songs for warning in checked(*song)]
    warnings += about_book([it.record for it in songs], [it.passage for it in songs]).values()
    return any(cost_of(warning, 1) >= SERIOUS for warning in warnings)


def stanzas(record):
    """Each section, with its text by script."""
    texts = {
        (it.script, part.section_order): part.text for it in record.lyric_variants for part in it.sections
    }
    return [
        (it, {key[0]: text for key, text in texts.items() if key[1] == it.order}) for it in record.sections
    ]


def with_stanzas(record, kept):
    def variant(old):
        texts = ((order, each.get(old.script)) for order, (_, each) in enumerate(kept, 1))
        return old.but(sections=tuple(SectionText(section_order=at, text=text) for at, text in texts if text))

    return record.but(
        sections=tuple(section.but(order=order) for order, (section, _) in enumerate(kept, 1)),
        lyric_variants=tuple(it for it in map(variant, record.lyric_variants) if it.sections),
    )


def as_opening(stanza, kind):
    """A reader would call a stanza with no heading whatever its new place suggests."""
    return stanza if stanza[0].label else (stanza[0].but(type=kind), stanza[1])


def drop_a_stanza(song, _, dice):
    kept = stanzas(song.record)
    if len(kept) > 1:
        del kept[dice.randrange(len(kept))]
        return [song._replace(record=with_stanzas(song.record, [as_opening(kept[0], "PALLAVI"), *kept[1:]]))]
    return None


def keep_a_heading(song, _, dice):
    kept = stanzas(song.record)
    if headed := [at for at, (section, _) in enumerate(kept) if at and section.label]:
        at = dice.choice(headed)
        (section, texts), (above, before) = kept.pop(at), kept[at - 1]
        kept[at - 1] = above, {it: f"{before[it]}\n{section.label}\n{texts.get(it, '')}" for it in before}
        return [song._replace(record=with_stanzas(song.record, kept))]
    return None


def lose_a_field(song, _, dice):
    record = song.record
    if stated := [
        it for it in ("ragas", "tala", "composer") if getattr(record, it) and it not in record.inferred
    ]:
        name = dice.choice(stated)
        return [song._replace(record=record.but(**{name: () if name == "ragas" else None}))]
    return None


def cut_a_song(song, _, dice):
    kept, lines = stanzas(song.record), song.passage.lines
    if len(kept) > 1:
        at = dice.randrange(1, len(kept))
        opening = next(iter(kept[at][1].values())).partition("\n")[0]
        cut = max((row for row, line in enumerate(lines) if row and opening in line.text), default=0)
        rest = with_stanzas(song.record, [as_opening(kept[at], "PALLAVI"), *kept[at + 1 :]])
        rest = rest.but(title=opening_words(opening), inferred={"title": "lyric"}, ragas=(), tala=None)
        return cut and [
            Reading(with_stanzas(song.record, kept[:at]), replace(song.passage, lines=lines[:cut], after=())),
            Reading(rest, replace(song.passage, before=(), lines=lines[cut:])),
        ]
    return None


def join_two_songs(song, other, _):
    if song.record.lyric_variants[0].script == other.record.lyric_variants[0].script and song is not other:
        first, *more = stanzas(other.record)
        record = with_stanzas(song.record, [*stanzas(song.record), as_opening(first, "CHARANAM"), *more])
        record = record.but(meanings=(*record.meanings, *other.record.meanings))
        lines = [*song.passage.lines, *song.passage.after, *other.passage.before, *other.passage.lines]
        return [Reading(record, replace(song.passage, lines=lines, after=other.passage.after))]
    return None


DAMAGES = (drop_a_stanza, keep_a_heading, lose_a_field, cut_a_song, join_two_songs)


def noticed(songs, damage, dice):
    """For each song that can take the damage: whether the checks notice it."""
    damaged = (damage(song, other, dice) for song, other in zip(songs, [*songs[1:], songs[0]], strict=True))
    return [is_noticed(each) for each in damaged if each]
