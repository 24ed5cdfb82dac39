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
from grantha_enricher._passages import Passages

# In `pārvatī-kumāra` or `mādhava-vinuta`, the name is a kinsman's or a worshipper's.
_SOMEONE_ELSE = re.compile(
    "[aeiou]{0,2}(?:adi|pramuk|pat[iey]|nayak|kant|raman|manohar|manolas|priy|kumar|sut|tmaj|tanay|nandan|bal[ae]m?$"
    "|sodar|sahodar|sahaj|jana[kn]|(?:san|pra)?pujit|(?:san)?sevit|(?:vi|san)?nut|v[ai]nd[iy]|rcit|radit|mohin|yuvat"
    "|jay[ae]m?$|bakt|bavit|mudit|tosit|sahit|samet|yut|ra[kg]a(?:nut|priy))"
)
_GODDESSES = {"devi", "lakshmi", "sarasvati", "tulasi", "ganga"}
_WEIGHTS = {"title": 12, "pallavi": 3, "lyric": 1}
_LEAST, _LEAD, _SHORT = 2, 2, 5
_reference = cache(Reference)


class _Clue(NamedTuple):
    deity: Entity
    epithet: str
    part: str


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
    scores = Counter[str]()
    for clue in clues:
        scores[family_of(clue.deity.id)] += _WEIGHTS[clue.part] + (clue is clues[0] and clue.part != "lyric")
    (family, score), (_, second) = [*scores.most_common(2), ("", 0), ("", 0)][:2]
    own = [clue for clue in clues if family_of(clue.deity.id) == family]
    is_titled = bool(own) and own[0].part == "title"
    if passages.is_feminine and family in ("", "devi") and score < _LEAST:
        evidence = ("its epithets are feminine", *(f"{clue.epithet} ({clue.part})" for clue in own))
        return proposed(
            "devi",
            Attribution(
                witness_id=passages.witness_id, method="epithets", evidence=evidence, confidence="LOW"
            ),
        )
    if score < _LEAST or (score < _LEAD * second and not is_titled):
        return None
    # Any goddess may be called Amba in a title, but a god's name there is his own.
    deciding = ("title",) if is_titled and family != "devi" else ("title", "pallavi")
    forms = [clue.deity.id for clue in own if clue.deity.id != family and clue.part in deciding]
    attribution = Attribution(
        witness_id=passages.witness_id,
        method="epithets",
        evidence=tuple(f"{clue.epithet} ({clue.part})" for clue in own[:6]),
        confidence="HIGH" if is_titled else "MEDIUM" if own[0].part == "pallavi" else "LOW",
    )
    return proposed(next(iter(forms), family), attribution)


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
