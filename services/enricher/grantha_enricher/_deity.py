"""Who is sung: as a source states it, or else by the epithets in the title and the lyric."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from grantha_carnatic._mentions import Lexicon
from grantha_carnatic._reference import Reference
from grantha_carnatic._tables import listed, rows_of
from grantha_contracts.composition import Attribution, Composition
from grantha_contracts.identity import Entity
from grantha_contracts.lore import ProposedDeity
from grantha_contracts.model import Level
from grantha_enricher._passages import Passages

# In `pārvatī-kumāra` or `mādhava-vinuta`, the name is a kinsman's or a worshipper's.
_SPOUSE = "pat[iey] nayak kant raman manohar manolas priy mohin yuvat jay[ae]m?$ sahit samet yut"
_KIN = "kumar sut tmaj tanay nandan bal[ae]m?$ sodar sahodar sahaj jana[kn]"
_WORSHIP = "(?:san|pra)?pujit (?:san)?sevit (?:vi|san)?nut v[ai]nd[iy] rcit radit bakt bavit mudit tosit"
_AND_OTHERS, _OF_A_RAGA = "adi pramuk", "ra[kg]a(?:nut|priy)"
_SOMEONE_ELSE = re.compile(
    f"[aeiou]{{0,2}}(?:{'|'.join(f'{_SPOUSE} {_KIN} {_WORSHIP} {_AND_OTHERS} {_OF_A_RAGA}'.split())})"
)
_GODDESSES = {"devi", "lakshmi", "sarasvati", "tulasi", "ganga"}
_WEIGHTS = {"title": 12, "pallavi": 3, "lyric": 1}
_SURENESS: dict[str, Level] = {"title": "HIGH", "pallavi": "MEDIUM", "lyric": "LOW"}
_LEAST = 2
_LEAD = 2
"""How many times the runner-up's score a deity needs, unless the title names it."""
_SHORT = 5
"""A common name of so few sounds counts only where it opens a word."""
_reference = cache(Reference)


class _Clue(NamedTuple):
    deity: Entity
    epithet: str
    part: str

    def __str__(self) -> str:
        return f"{self.epithet} ({self.part})"


def family_of(deity_id: str) -> str:
    """A form's deity. Each of the planets stands alone."""
    entity = _reference().entity("deity", deity_id)
    return entity.parent_id if entity and entity.parent_id and entity.parent_id != "navagraha" else deity_id


def proposed(deity_id: str, attribution: Attribution) -> ProposedDeity | None:
    entity = _reference().entity("deity", deity_id)
    if not entity:
        return None
    return ProposedDeity(id=entity.id, name=entity.name, parent_id=entity.parent_id, attribution=attribution)


def deity_of(composition: Composition, passages: Passages) -> ProposedDeity | None:
    if composition.deity:
        stated = composition.provenance.get("deity", Attribution())
        return proposed(
            composition.deity_id or "",
            stated.but(method="stated", evidence=(composition.deity,), confidence="HIGH"),
        )
    clues = list(_clues(passages))
    family, score, runner_up = _leader(clues)
    own = [clue for clue in clues if family_of(clue.deity.id) == family]
    if score < _LEAST:
        return _a_goddess(passages, own) if passages.is_feminine and family in ("", "devi") else None
    if score < _LEAD * runner_up and own[0].part != "title":
        return None
    attribution = Attribution(
        witness_id=passages.witness_id,
        method="epithets",
        evidence=tuple(map(str, own[:6])),
        confidence=_SURENESS[own[0].part],
    )
    return proposed(_form_of(family, own), attribution)


def _leader(clues: list[_Clue]) -> tuple[str, int, int]:
    """The family with the highest score, that score, and the next. The opening epithet breaks a tie."""
    scores = Counter[str]()
    for clue in clues:
        opens = clue is clues[0] and clue.part != "lyric"
        scores[family_of(clue.deity.id)] += _WEIGHTS[clue.part] + opens
    (family, score), (_, runner_up) = [*scores.most_common(2), ("", 0), ("", 0)][:2]
    return family, score, runner_up


def _form_of(family: str, own: list[_Clue]) -> str:
    """Any goddess may be called Amba in a title, but a god's name there is his own."""
    deciding = ("title",) if own[0].part == "title" and family != "devi" else ("title", "pallavi")
    return next((clue.deity.id for clue in own if clue.deity.id != family and clue.part in deciding), family)


def _a_goddess(passages: Passages, own: list[_Clue]) -> ProposedDeity | None:
    evidence = ("its epithets are feminine", *map(str, own))
    return proposed(
        "devi",
        Attribution(witness_id=passages.witness_id, method="epithets", evidence=evidence, confidence="LOW"),
    )


def _clues(passages: Passages) -> Iterator[_Clue]:
    """Each epithet once, where it weighs most."""
    seen = set()
    for part, key in passages.parts():
        for epithet, (deity, is_common), start, end in _epithets(in_title=part == "title").mentions(key):
            if is_common and end - start <= _SHORT and not _opens_a_word(passages, start):
                continue
            is_goddess = family_of(deity.id) in _GODDESSES
            agrees = part == "title" or passages.is_feminine in (None, is_goddess)
            if agrees and epithet not in seen and not _SOMEONE_ELSE.match(key, end):
                seen.add(epithet)
                yield _Clue(deity, epithet, part)


def _opens_a_word(passages: Passages, start: int) -> bool:
    return start in passages.title_words or passages.title.endswith(("sri", "maha"), 0, start)


@cache
def _epithets(*, in_title: bool) -> Lexicon[tuple[Entity, bool]]:
    """Some names, such as Rāma, are parts of so many words that they count only in a title."""
    return Lexicon(
        (epithet, (entity, column == "in_titles"))
        for row in rows_of("epithets")
        if (entity := _reference().entity("deity", row["deity_id"]))
        for column in ("epithets", "in_titles")[: 1 + in_title]
        for epithet in listed(row.get(column))
    )
