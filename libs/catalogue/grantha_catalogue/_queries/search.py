"""Finding a krithi by its title or any line, in any script or spelling, as it is remembered.

PostgreSQL finds what has the very sounds, and what shares the rarest stretches of them. The best of both
are then ranked closely.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from grantha_carnatic._public import in_public
from grantha_catalogue._queries.catalogue import Catalogue
from grantha_catalogue._queries.listing import COLUMNS, Listed, Page
from grantha_catalogue._queries.rows import select
from grantha_catalogue._queries.search_keys import (
    SearchKeys,
    array_of,
    grams_of,
    head_grams,
    keys_of,
    sound_of,
    texts_of,
)
from grantha_catalogue._queries.search_ranking import Remembered, Score, least_points, likeness, score
from grantha_contracts.composition import Composition

LONGEST_QUERY = 300

_SHORTEST_LINE = 4  # fewer sounds are in nearly every lyric, so only titles are searched for them
_RANKED, _ALIKE = 60, 30
_STRETCH, _STEP, _MOST_STRETCHES = 7, 2, 24
_COMMON = 200
"""A stretch that so many krithis have tells nothing."""
_EXACT = """
    SELECT id FROM search_keys JOIN cards USING (id), LATERAL (SELECT CASE
        WHEN title_key = %(key)s THEN 0
        WHEN starts_with(title_key, %(key)s) THEN 1
        WHEN strpos(titles, ' ' || %(sound)s) > 0 THEN 2
        WHEN strpos(titles, %(sound)s) > 0 THEN 3
        WHEN strpos(lyrics, ' ' || %(sound)s) > 0 THEN 4
        ELSE 5 END AS place) AS ranked
    WHERE {found} AND facets @> %(facets)s ORDER BY place, title_key, id"""
_SHARING = f"""
    SELECT id FROM (
        SELECT id, sum(weight) AS weight FROM unnest(%(stretches)s::text[]) AS stretch, LATERAL (
            SELECT id, 1 / sqrt(count(*) OVER ()) AS weight, count(*) OVER () AS krithis FROM (
                SELECT id FROM search_keys WHERE grams @> stretch::int[] LIMIT {_COMMON}) AS found) AS shared
        WHERE krithis < {_COMMON} GROUP BY id ORDER BY 2 DESC, id) AS alike
    WHERE (SELECT facets @> %(facets)s FROM cards WHERE id = alike.id) LIMIT {_ALIKE}"""


class Hit(Listed):
    line: str | None = None
    """The line that has the words, unless the title has them."""


class _Candidate(Listed):
    title_key: str
    sounds: list[str]


def search(
    catalogue: Catalogue,
    words: str,
    facets: Sequence[str] = (),
    offset: int = 0,
    limit: int = 50,
    *,
    misfits: bool = True,
    with_lines: bool = True,
) -> Page[Hit]:
    """A title ranks over a pallavi, and that over a later line.

    Without `misfits` it searches as the public does: only lyrics that the canon has and may show.
    """
    asked = Remembered.of(words.encode(errors="replace").decode())
    if not asked.words:
        return Page(items=[], total=0, offset=offset, limit=limit)
    with catalogue.db.transaction():
        catalogue.db.execute("SET LOCAL enable_seqscan = off")  # a LIMIT tempts the planner to scan
        exact = _exact(catalogue, asked, facets, misfits)
        close = list(dict.fromkeys([*exact[:_RANKED], *_sharing(catalogue, asked, facets)]))
    finder = _Finder(catalogue, asked, misfits)
    ranked = finder.ranked(close + exact[_RANKED:] * finder.is_restricted)
    rest = [each for each in exact[_RANKED:] if each not in close and not finder.is_restricted]
    page = [*ranked, *rest][offset : offset + limit]
    return Page(
        items=finder.hits(page, with_lines), total=len(ranked) + len(rest), offset=offset, limit=limit
    )


def _exact(catalogue: Catalogue, asked: Remembered, facets: Sequence[str], misfits: bool) -> list[str]:
    found = f"strpos(titles || lyrics {'|| misfits' * misfits}, %(sound)s) > 0"
    if grams := grams_of(asked.sound):
        found += " AND grams @> %(grams)s::int[]"
    elif len(asked.sound) < _SHORTEST_LINE:
        found = "strpos(titles, ' ' || %(sound)s) > 0"
    return _ids(
        catalogue,
        _EXACT.format(found=found),
        {"key": asked.key, "sound": asked.sound, "grams": grams, "facets": list(facets)},
    )


def _sharing(catalogue: Catalogue, asked: Remembered, facets: Sequence[str]) -> list[str]:
    """A slip spoils the stretches that cover it, and leaves the others."""
    sound = asked.sound
    windows = [sound[at : at + _STRETCH] for at in range(0, max(len(sound) - _STRETCH, 0) + _STEP, _STEP)]
    pairs = [joined for one, other in pairwise(asked.words) for joined in (one + other, other + one)]
    pieces = [*asked.words, *pairs][:_MOST_STRETCHES] + windows[:_MOST_STRETCHES]
    short = [sound[at : at + 4] for at in range(len(sound))] if len(sound) <= 2 * _STRETCH else []
    stretches = {
        *(tuple(grams(each)) for each in pieces for grams in (grams_of, head_grams)),
        *(tuple(head_grams(each)) for each in short),
    }
    arrays = sorted(array_of(each) for each in stretches if each)
    return _ids(catalogue, _SHARING, {"stretches": arrays, "facets": list(facets)}) if arrays else []


def _ids(catalogue: Catalogue, query: str, values: dict[str, Any]) -> list[str]:
    return [krithi_id for (krithi_id,) in catalogue.db.execute(query, values, prepare=False)]


class _Finder:
    def __init__(self, catalogue: Catalogue, asked: Remembered, misfits: bool) -> None:
        self._catalogue, self._asked, self._misfits = catalogue, asked, misfits
        self._rules = None if misfits else catalogue.rules()
        self._closed = {
            each.name for each in (self._rules.sources if self._rules else ()) if "lyric" not in each.public
        }
        self.is_restricted = bool(self._closed)
        self._scored: dict[str, tuple[_Candidate, Score]] = {}

    def ranked(self, krithi_ids: Sequence[str]) -> list[str]:
        self._score(krithi_ids)
        least = least_points(max((its.points for _, its in self._scored.values()), default=0))
        good = [(each, points) for each, (points, _) in self._scored.values() if points >= least]
        good.sort(key=lambda pair: (-round(pair[1], 1), -len(pair[0].sources), pair[0].title_key, pair[0].id))
        return [each.id for each, _ in good]

    def hits(self, krithi_ids: Sequence[str], with_lines: bool) -> list[Hit]:
        self._score([each for each in krithi_ids if each not in self._scored])
        found = [self._scored[each] for each in krithi_ids if each in self._scored]
        records = self._records([each.id for each, its in found if with_lines and not its.is_in_title])
        return [
            Hit(**vars(each), line=self._line(records[each.id]) if each.id in records else None)
            for each, _ in found
        ]

    def _score(self, krithi_ids: Sequence[str]) -> None:
        keys = f"ARRAY[titles, lyrics, {'misfits' if self._misfits else repr('')}, openings, hints]"
        query = f"""SELECT {COLUMNS}, title_key, {keys} AS sounds FROM cards JOIN search_keys USING (id)
                    WHERE id = ANY(%s)"""
        found = select(self._catalogue.db, _Candidate, query, [list(krithi_ids)]) if krithi_ids else []
        reduced = self._records([each.id for each in found] if self._closed else [])
        for each in found:
            its = keys_of(texts_of(reduced[each.id])) if each.id in reduced else SearchKeys(*each.sounds)
            self._scored[each.id] = each, score(self._asked, its, each.title_key)

    def _records(self, krithi_ids: Sequence[str]) -> dict[str, Composition]:
        query = """SELECT id, (composition - 'notation' - 'meanings')::text FROM krithis
                   WHERE id = ANY(%s) AND composition NOTNULL"""
        rows = self._catalogue.db.execute(query, [list(krithi_ids)], prepare=False) if krithi_ids else ()
        records = {krithi_id: Composition.model_validate_json(body) for krithi_id, body in rows}
        return (
            {key: in_public(each, self._rules) for key, each in records.items()} if self._rules else records
        )

    def _line(self, composition: Composition) -> str | None:
        """One line if it has nearly all that two have."""
        attested = [each for each in composition.lyric_variants if not each.generated]
        texts = [
            text for each in attested for text in (*(part.text for part in each.sections), *each.unplaced)
        ]
        best = max(texts, key=self._likeness, default="").split("\n")
        passages = [(line, 4) for line in best] + [(" ".join(two), 0) for two in pairwise(best)]
        return max(passages, key=lambda each: self._likeness(each[0]) + each[1])[0] or None

    def _likeness(self, text: str) -> float:
        return likeness(self._asked.sound, sound_of(text))
