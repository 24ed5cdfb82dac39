"""Finding a krithi by its title or any line, in any script or spelling."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from grantha_carnatic._keys import loosen, match_key
from grantha_catalogue._queries.catalogue import Catalogue
from grantha_catalogue._queries.listing import COLUMNS, Listed, Page
from grantha_catalogue._queries.rows import select
from grantha_contracts.composition import Composition

LONGEST_QUERY = 300

_GRAM = re.compile(r"(?=([^aeiou ]\S{3}))")  # from each consonant, which halves the index
_SHORTEST_LINE = 4  # fewer sounds are in nearly every lyric, so only titles are searched for them
_HITS = f"""
    SELECT {COLUMNS}, place, count(*) OVER () AS total
    FROM search_keys JOIN cards USING (id), LATERAL (SELECT CASE
        WHEN title_key = %(key)s THEN 0
        WHEN starts_with(title_key, %(key)s) THEN 1
        WHEN strpos(titles, ' ' || %(sound)s) > 0 THEN 2
        WHEN strpos(titles, %(sound)s) > 0 THEN 3
        WHEN strpos(lyrics, ' ' || %(sound)s) > 0 THEN 4
        ELSE 5 END AS place) AS ranked
    WHERE {{found}} AND facets @> %(facets)s
    ORDER BY place, title_key, id OFFSET %(offset)s LIMIT %(limit)s"""
_FIRST_PLACE_IN_LYRIC = 4


class Hit(Listed):
    line: str | None = None
    """The line that has the words, unless the title has them."""


class _Ranked(Listed):
    place: int
    total: int


def sound_of(text: str) -> str:
    return loosen(match_key(text))


def grams_of(sounds: str) -> list[int]:
    return sorted({crc32(gram.encode()) >> 1 for gram in set(_GRAM.findall(sounds))})


def search(
    catalogue: Catalogue,
    words: str,
    facets: Sequence[str] = (),
    offset: int = 0,
    limit: int = 50,
    *,
    misfits: bool = True,
) -> Page[Hit]:
    """Titles come first: whole, by their start, then anywhere. Lines follow.

    Without `misfits`, lyrics that don't fit the structure are passed over, as they are by the canon.
    """
    words = words.encode(errors="replace").decode()
    key, sound = match_key(words), sound_of(words)
    if not sound:
        return Page(items=[], total=0, offset=offset, limit=limit)
    found = f"strpos(titles || lyrics {'|| misfits' * misfits}, %(sound)s) > 0"
    if grams := grams_of(sound):
        found += " AND grams @> %(grams)s::int[]"
    elif len(sound) < _SHORTEST_LINE:
        found = "strpos(titles, ' ' || %(sound)s) > 0"
    values = {"key": key, "sound": sound, "grams": grams, "facets": list(facets)}

    def hits(offset: int, limit: int) -> list[_Ranked]:
        paged = values | {"offset": offset, "limit": limit}
        return select(catalogue.db, _Ranked, _HITS.format(found=found), paged, prepare=False)

    rows = hits(offset, limit)
    total = next((row.total for row in rows or (offset and hits(0, 1)) or ()), 0)
    in_lyrics = [row.id for row in rows if row.place >= _FIRST_PLACE_IN_LYRIC]
    query = "SELECT id, composition::text FROM krithis WHERE id = ANY(%s) AND composition IS NOT NULL"
    lines = {
        krithi_id: next(_lines_with(sound, Composition.model_validate_json(body)), None)
        for krithi_id, body in catalogue.db.execute(query, [in_lyrics], prepare=False)
    }
    items = [Hit(**dict(row), line=lines.get(row.id)) for row in rows]
    return Page.model_validate({"items": items, "total": total, "offset": offset, "limit": limit})


def _lines_with(sound: str, composition: Composition) -> Iterator[str]:
    for variant in composition.lyric_variants:
        for text in (*(section.text for section in variant.sections), *variant.unplaced):
            if sound in sound_of(text):
                lines = text.split("\n")
                passages = (*lines, *map(" ".join, pairwise(lines)), " ".join(lines))
                yield from (passage for passage in passages if sound in sound_of(passage))
