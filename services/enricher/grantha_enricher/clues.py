"""The names of deities in a krithi that can be of the one who is sung."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from grantha_carnatic.names.tables import listed, rows_of
from grantha_carnatic.text.keys import match_key
from grantha_carnatic.text.mentions import Lexicon, stem_of
from grantha_contracts.identity import Entity
from grantha_enricher.address import is_to_a_mother
from grantha_enricher.passages import SIGNATURE, Passages

WEIGHTS = {"title": 12, "pallavi": 3, "signature": 3, "meaning": 2, "lyric": 1}


def _any(*stems: str) -> re.Pattern[str]:
    return re.compile(f"[aeiou]{{0,2}}n?(?:{'|'.join(' '.join(stems).split())})")


# In `pārvatī-kumāra` or `mādhava-vinuta`, the name is a kinsman's or a worshipper's.
_SPOUSE = "pat[iey] nayak kant raman manohar manolas priy valab mohin yuvat jay[ae]m?$ sahit samet yut"
_KIN = """kumar sut tmaj tanay nandan putr bal[ae]m?$ sodar sahodar sahaj nuj[ae] jana[kn] marug maga[nl]
    tat[ae] pitar"""
_WORSHIP = """(?:san|pra)?pujit (?:san)?sevit (?:vi|san)?nut v[ai]nd[iy] rcit radit bavit mudit tosit
    bakt(?!i|a(?:jan|vats|pal|raks|pos))"""
_IN_COMPANY = f"(?:har[aie]|sankara|siva|brahma)(?:{'|'.join(_WORSHIP.split())})"
_SOMEONE_ELSE = _any(
    _SPOUSE,
    _KIN,
    _WORSHIP,
    _IN_COMPANY,
    "adi(?!na|v[iy]) pramuk vahan ra[kg]a(?:nut|priy) (?:sad)?guru(?!guh)",
)
_CONSORT = re.compile(
    "(?:sati|jae|jaya|bamini|rani|manohari|prie|kante|sodari|sahodari|ramani|mohini)(?:ye|e|m)?"
)
_CASE_ENDING = re.compile(
    "[aeiou]{0,2}(?:m|[nd][aeiu]|n|nai|ni[kg][ie]|nuku?|[ny]?[ae]y?a?|y?ai|lo|to|[kg][uie]|n[dt]u)?"
)
_LORD = re.compile("s(?:var)?am(?![aeiou])")
"""`viśālākṣīśam` is Shiva."""
_ENDS_A_NAME = re.compile("[aeiouy]|.(?:[aeiouy ]|$)")
_OF_ANY_GODDESS = "ambā ambē ammā dēvī jananī mātā mātē tāyē annai annaiyē kalyāṇī paradevatā".split()
_ALSO_WORDS = {
    "te": {"vāṇī", "kalyāṇī", "tulasī"},
    "ta": {"bhavānī", "vaḷḷi", "kalyāṇī", "tirumala"},
}
"""Without length or retroflexion, Vāṇī is the Telugu for `him`, and Vaḷḷi the Tamil for `way`."""
_OF_HIS_STORY = """sītā jānakī bhūmijā dharaṇijā avanijā janakajā vaidēhī maithilī daśaratha rukmiṇī vaḷḷi
    gōpī""".split()
"""These stand for their deity whatever follows: Sita's lord and Dasharatha's son are both Rama."""
_GODDESSES = {"devi", "lakshmi", "sarasvati", "tulasi", "ganga"}
_SHORT = 5
"""A name of so few sounds is a part of many words."""
_OPENING = 3


class Clue(NamedTuple):
    deity: Entity
    epithet: str
    part: str

    def __str__(self) -> str:
        return f"{self.epithet} ({self.part})"


def clues_in(passages: Passages) -> Iterator[Clue]:
    """Each epithet once, where it weighs most."""
    seen: set[str] = set()
    found = (*_in_compounds(passages), *_in_words(passages), *_in_the_signature(passages))
    found = tuple(_borne_out(found, passages.language or ""))
    for clue in _with_her_name(sorted(found, key=lambda each: -WEIGHTS[each.part])):
        is_goddess = family_of(clue.deity.id) in _GODDESSES
        agrees = clue.part == "title" or passages.is_feminine in (None, is_goddess)
        is_hers = is_goddess or clue.part != "lyric" or not is_to_a_mother(passages)
        stem = stem_of(clue.epithet)
        if agrees and is_hers and not any(stem.removesuffix("i") in each for each in seen):
            seen.add(stem)
            yield clue


def _borne_out(clues: Sequence[Clue], language: str) -> Iterator[Clue]:
    """A name that is also an everyday word counts only beside another of the same deity."""
    everyday = _ALSO_WORDS.get(language, ())
    sure = [each for each in clues if each.epithet not in everyday]
    named = {family_of(each.deity.id) for each in sure}
    named |= _GODDESSES if any(each.epithet in _OF_ANY_GODDESS for each in sure) else set()
    return (each for each in clues if family_of(each.deity.id) in named)


def _with_her_name(clues: Sequence[Clue]) -> Iterator[Clue]:
    """Lakshmi and Sarasvati are called `mother` too: the word goes to the first goddess who is named."""
    named = (each for each in clues if each.epithet not in _OF_ANY_GODDESS)
    her = next((each for each in named if family_of(each.deity.id) in _GODDESSES), None)
    is_another = her and her.part != "lyric" and family_of(her.deity.id) != "devi"
    for clue in clues:
        yield (
            clue._replace(deity=her.deity) if her and is_another and clue.epithet in _OF_ANY_GODDESS else clue
        )


def _in_compounds(passages: Passages) -> Iterator[Clue]:
    """Sanskrit may hide a name anywhere. In other languages a short one must lie within a word."""
    words = {word for _, keys in passages.words for word in keys}
    for part, key in passages.parts():
        sequel = "".join(passages.after_title) if part == "title" else ""
        for epithet, (deity, is_common), start, end in _epithets(in_title=part == "title").mentions(key):
            is_short = end - start <= _SHORT
            is_chance = is_short and is_common and not _opens_a_word(passages, start)
            is_across = (
                is_short and passages.language != "sa" and not any(key[start:end] in each for each in words)
            )
            runs_on = not _ENDS_A_NAME.match(key, end - 1)  # ṣaḍānana is not in sadānanda
            is_her_lord = epithet.endswith("ī") and _LORD.match(key, end)
            if not (is_chance or is_across or runs_on or is_her_lord or _is_anothers(key[end:] + sequel)):
                yield Clue(deity, epithet, part)


def _in_words(passages: Passages) -> Iterator[Clue]:
    """Short names, and those of Telugu, Tamil and Kannada, count as a whole word with its ending."""
    known = _words(in_tamil=passages.language == "ta")
    openings = _openings(in_tamil=passages.language == "ta")
    for part, keys in passages.words:
        whole = (*keys, *passages.after_title) if part == "title" else keys
        for at, key in enumerate(keys):
            word = key.removeprefix("sri")
            if len(word) >= _OPENING and word[:_OPENING] not in openings:
                continue
            after = "".join(whole[at + 1 : at + 3])
            names = openings.get((word + after)[:_OPENING], ())
            if not (word + after).startswith(names):
                continue
            sizes = map(len, filter((word + after).startswith, names))
            size = max((size for size in sizes if not len(word) < size <= len(word) + 2), default=0)
            if not size or (size > len(word) and size <= _SHORT + 2):
                continue
            (epithet, deity), rest = known[(word + after)[:size]], word[size:]
            is_long = size > _SHORT and epithet not in _OF_ANY_GODDESS
            is_whole = (is_long or _CASE_ENDING.fullmatch(rest)) and not rest.startswith("i")  # śaṅkarī
            is_anothers = _is_anothers((word + after)[size:]) or (rest and _is_anothers(after))
            if is_whole and (not is_anothers or (epithet in _OF_HIS_STORY and passages.language != "sa")):
                yield Clue(deity, epithet, part)


def _in_the_signature(passages: Passages) -> Iterator[Clue]:
    """`harikēśa-sati` and `śyāmakṛṣṇa-sōdari` sign a song to the goddess."""
    for key, following in pairwise(dict(passages.words).get("lyric", ())):
        if key == SIGNATURE and _CONSORT.fullmatch(following) and (devi := deities().get("devi")):
            yield Clue(devi, "a consort or sister", "signature")


def _is_anothers(following: str) -> bool:
    return bool(_SOMEONE_ELSE.match(following.removeprefix("devi")))


@cache
def _words(*, in_tamil: bool) -> dict[str, tuple[str, Entity]]:
    return {
        match_key(word).removesuffix("" if word.endswith("ā") else "a"): (word, entity)
        for row in rows_of("epithets")
        if (entity := deities().get(row["deity_id"]))
        for column in ("words", "tamil_words")[: 1 + in_tamil]
        for word in listed(row.get(column))
    }


@cache
def _openings(*, in_tamil: bool) -> dict[str, tuple[str, ...]]:
    """The words, by their first sounds."""
    words = sorted(word for word in _words(in_tamil=in_tamil) if len(word) >= _OPENING)
    return {opening: tuple(alike) for opening, alike in groupby(words, lambda word: word[:_OPENING])}


def _opens_a_word(passages: Passages, start: int) -> bool:
    return start in passages.title_words or passages.title.endswith(("sri", "maha"), 0, start)


@cache
def _epithets(*, in_title: bool) -> Lexicon[tuple[Entity, bool]]:
    """Some names, such as Rāma, are parts of so many words that they count only in a title."""
    return Lexicon(
        (epithet, (entity, column == "in_titles"))
        for row in rows_of("epithets")
        if (entity := deities().get(row["deity_id"]))
        for column in ("epithets", "in_titles")[: 1 + in_title]
        for epithet in listed(row.get(column))
    )


@cache
def deities() -> dict[str, Entity]:
    return {row["id"]: Entity.model_validate({"kind": "deity", **row}) for row in rows_of("deities")}


def family_of(deity_id: str) -> str:
    """A form's deity. Each of the planets stands alone."""
    entity = deities().get(deity_id)
    return entity.parent_id if entity and entity.parent_id and entity.parent_id != "navagraha" else deity_id
