"""The tables that find the krithis with a word, and those that open alike."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from grantha_carnatic.records.titles import opening_of
from grantha_contracts.composition import Composition
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.spelling import WordRuled
from grantha_runtime.storage.database import Db, columns_of

_HEAD = 5
"""Openings are indexed by this many sounds. Krithis that part sooner are never namesakes."""
_PUT_OPENINGS = """
    INSERT INTO openings AS kept SELECT krithi_id, opening, max(version)
    FROM unnest(%b::text[], %b::text[], %b::bigint[]) AS given (krithi_id, opening, version) GROUP BY 1, 2
    ON CONFLICT (krithi_id, opening) DO UPDATE SET version = excluded.version
    WHERE excluded.version > kept.version"""
_PUT_EDITIONS = """
    INSERT INTO editions AS kept
    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::text[], %b::text[])
    ON CONFLICT (krithi_id) DO UPDATE
    SET version = excluded.version, language = excluded.language, stem = excluded.stem,
        words = excluded.words
    WHERE excluded.version > kept.version"""
_NAMESAKES = f"""
    SELECT DISTINCT e.krithi_id, o.krithi_id FROM openings AS o
    JOIN editions AS e ON left(stem, {_HEAD}) = left(opening, {_HEAD}) AND starts_with(opening, stem)
    WHERE o.krithi_id = ANY(%s) AND e.krithi_id <> o.krithi_id ORDER BY 1, 2"""
_ALIKE = f"""
    SELECT opening FROM openings WHERE left(opening, {_HEAD}) = %s AND krithi_id <> %s
    AND version = (SELECT version FROM proposals WHERE key = krithi_id)"""


def put_openings(db: Db, proposed: Iterable[tuple[str, int, Composition | None]]) -> None:
    if rows := [(key, opening, version) for key, version, it in proposed if (opening := opening_of(it))]:
        db.execute(_PUT_OPENINGS, columns_of(rows))


def put_editions(db: Db, events: Sequence[StandingEvent]) -> None:
    latest = {each.krithi_id: each for each in sorted(events, key=lambda each: each.version)}
    rows = [
        (key, event.version, it.language, it.stem, f" {' '.join(it.words)} ".replace("\0", ""))
        if (it := event.standing.edition)
        else (key, event.version, None, "", "")
        for key, event in latest.items()
    ]
    if rows:
        db.execute(_PUT_EDITIONS, columns_of(rows))


def with_word(db: Db, ruling: WordRuled) -> list[str]:
    query = "SELECT krithi_id FROM editions WHERE language IS NOT DISTINCT FROM %s AND strpos(words, %s) > 0"
    return sorted(key for (key,) in db.execute(query, [ruling.language, f" {ruling.word} "]))


def namesakes_of(db: Db, krithi_ids: Collection[str]) -> Mapping[str, str]:
    """The krithis whose shortest title fits or once fitted one of these, each with such a one."""
    return dict(db.execute(_NAMESAKES, [list(krithi_ids)]).fetchall()) if krithi_ids else {}


def openings_beside(db: Db, krithi_id: str, record: Composition) -> list[str]:
    """The present openings of the other krithis that start as this record does."""
    return [opening for (opening,) in db.execute(_ALIKE, [opening_of(record)[:_HEAD], krithi_id])]
