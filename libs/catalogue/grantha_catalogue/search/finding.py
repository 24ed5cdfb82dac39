"""Finding a krithi by its title or any line, in any script or spelling, as it is remembered."""

from collections.abc import Sequence
from itertools import pairwise

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.listing import Listed, Page, cards
from grantha_catalogue.search.candidates import RANKED, Candidates, Findable
from grantha_catalogue.search.keys import SearchKeys, sound_of
from grantha_catalogue.search.ranking import (
    Remembered,
    Score,
    least_points,
    likeness,
    only_exact_lines,
    score,
)
from grantha_contracts.composition import Composition

LONGEST_QUERY = 300


class Hit(Listed):
    line: str | None = None
    """The line that has the words, unless the title has them."""


def search(
    catalogue: Catalogue, words: str, facets: Sequence[str] = (), offset: int = 0, limit: int = 50
) -> Page[Hit]:
    """A title ranks over a pallavi, and that over a later line."""
    finder = Finder(catalogue, words, facets)
    found = finder.krithi_ids()
    return Page(
        items=finder.hits(found[offset : offset + limit]), total=len(found), offset=offset, limit=limit
    )


class Finder:
    def __init__(self, catalogue: Catalogue, words: str, facets: Sequence[str]) -> None:
        self._catalogue, self._asked = catalogue, Remembered.of(words.encode(errors="replace").decode())
        self._candidates = Candidates(catalogue, self._asked, facets)
        self._scored: dict[str, tuple[Findable, Score]] = {}
        self._least = least_points(0)
        """The points that a krithi needs to be shown. They rise with the best score so far."""

    def krithi_ids(self) -> list[str]:
        """The ranked krithis, the best first, and then any further exact matches."""
        if not self._asked.words:
            return []
        exact = self._candidates.exact()
        self._score(exact[:RANKED])
        in_lines = not only_exact_lines(self._least)
        self._score(self._candidates.alike(in_lines=in_lines), in_lines=in_lines)
        good = [(each, points) for each, (points, _) in self._scored.values() if points >= self._least]
        good.sort(key=lambda pair: (-round(pair[1], 1), -pair[0].sources, pair[0].title_key, pair[0].id))
        return [each.id for each, _ in good] + [each.id for each in exact if each.id not in self._scored]

    def hits(self, krithi_ids: Sequence[str]) -> list[Hit]:
        self._score(self._candidates.named([each for each in krithi_ids if each not in self._scored]))
        listed = cards(self._catalogue, [each for each in krithi_ids if each in self._scored])
        records = self._records([each for each in listed if not self._scored[each][1].is_in_title])
        return [
            Hit(**vars(listed[each]), line=self._line(records[each]) if each in records else None)
            for each in krithi_ids
            if each in listed
        ]

    def _score(self, candidates: Sequence[Findable], *, in_lines: bool = True) -> None:
        for each in candidates:
            if each.id in self._scored or not each.sounds:
                continue
            keys = SearchKeys(*each.sounds)
            if not (in_lines or self._asked.sound in keys.lyrics + keys.unfitted):
                keys = SearchKeys(keys.titles, "", "", keys.openings, keys.hints)
            its = score(self._asked, keys, each.title_key, self._least)
            self._scored[each.id] = each, its
            if its.points > self._least:
                self._least = max(self._least, least_points(its.points))

    def _records(self, krithi_ids: Sequence[str]) -> dict[str, Composition]:
        query = f"""SELECT id, (composition - 'notation' - 'meanings')::text
                    FROM {self._catalogue.prefix}krithis WHERE id = ANY(%s) AND composition NOTNULL"""
        rows = self._catalogue.db.execute(query, [list(krithi_ids)], prepare=False) if krithi_ids else ()
        return {krithi_id: Composition.model_validate_json(body) for krithi_id, body in rows}

    def _line(self, composition: Composition) -> str | None:
        """The line that matches best, or two neighbouring lines if together they match clearly better."""
        attested = [each for each in composition.lyric_variants if not each.generated]
        texts = [
            text for each in attested for text in (*(part.text for part in each.sections), *each.unplaced)
        ]
        best = max(texts, key=self._likeness, default="").split("\n")
        passages = [(line, 4) for line in best] + [(" ".join(two), 0) for two in pairwise(best)]
        return max(passages, key=lambda each: self._likeness(each[0]) + each[1])[0] or None

    def _likeness(self, text: str) -> float:
        return likeness(self._asked.sound, sound_of(text))
