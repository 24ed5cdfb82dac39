"""Search must find krithis from words that are misremembered in seeded ways: 95% first, 98% among five.

SEED draws other krithis and other slips. IMPORTED is as for `backlog`.
"""

import os
import random
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from aksharamukha import transliterate

from bench.backlog import filled
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.search.finding import search
from grantha_catalogue.search.keys import sound_of
from grantha_contracts.composition import Composition

EACH, FIRST, IN_FIVE = 60, 0.95, 0.98
_AS_SOUTHERNERS_SPELL = {
    "ī": "ee",
    "ū": "oo",
    "t": "th",
    "d": "dh",
    "ś": "sh",
    "ṣ": "sh",
    "c": "ch",
    "ṛ": "ri",
}


class Song(NamedTuple):
    opening: list[str]
    later: list[str]
    raga: str
    composer: str


def song_of(record: Composition) -> Song | None:
    lyric = next((v for v in record.lyric_variants if v.script == "latin" and len(v.sections) > 1), None)
    if not (lyric and record.ragas and record.composer):
        return None
    opening, later = (re.findall(r"[^\W\d]{2,}", lyric.sections[at].text) for at in (0, -1))
    middle = max(len(later) // 2 - 2, 0)
    song = Song(opening[:4], later[middle : middle + 4], record.ragas[0].name, record.composer.split()[-1])
    return song if len(song.opening) == len(song.later) == 4 else None


def casual(words: list[str]) -> str:
    text = " ".join(words).lower().translate(str.maketrans(_AS_SOUTHERNERS_SPELL | {"ṃ": "m"}))
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().replace("hh", "h")


def slipped(text: str, chance: random.Random) -> str:
    at = chance.randrange(len(text) - 1)
    middle = chance.choice(["", text[at + 1] + text[at], chance.choice("aeiknrstuv") + text[at + 1]])
    return text[:at] + (middle or text[at + 1]) + text[at + 2 :]


def in_script(words: list[str], script: str) -> str:
    typed = " ".join(words).lower()
    plain = {"pre_options": [], "post_options": ["TamilRemoveNumbers", "TamilRemoveApostrophe"]}
    return str(transliterate.process("IAST", script, typed.replace("sh", "ś").replace("aa", "ā"), **plain))


KINDS: dict[str, Callable[[Song, random.Random], str]] = {
    "casual spelling": lambda song, _: casual(song.opening[:3]),
    "voicing": lambda song, _: casual(song.opening[:3]).translate(str.maketrans("kgtdpb", "gkdtbp")),
    "no word breaks": lambda song, _: casual(song.opening[:3]).replace(" ", ""),
    "word order": lambda song, _: casual([song.opening[at] for at in (1, 0, 2)]),
    "a missing word": lambda song, _: casual([song.opening[at] for at in (0, 2, 3)]),
    "a slip": lambda song, chance: slipped(casual(song.opening[:3]), chance),
    "with its raga": lambda song, _: casual([*song.opening[:2], song.raga]),
    "with its composer": lambda song, _: casual([song.composer, *song.opening[:3]]),
    "another script": lambda song, chance: in_script(
        song.opening[:3], chance.choice(["Tamil", "Telugu", "Kannada", "Malayalam", "Devanagari"])
    ),
    "a later line": lambda song, _: casual(song.later),
    "a later line, with a slip": lambda song, chance: slipped(casual(song.later), chance),
}


def measure(catalogue: Catalogue, seed: int) -> list[int]:
    """Krithis that open with the same three words count as each other, since no search could choose."""
    chance, ranks, alike = random.Random(seed), [], defaultdict(set)
    records = ((each.id, each.composition) for each in catalogue.krithis() if each.composition)
    songs = {krithi_id: song for krithi_id, record in records if (song := song_of(record))}
    for krithi_id, song in songs.items():
        alike[sound_of(" ".join(song.opening[:3]))].add(krithi_id)
    for kind, ask in KINDS.items():
        for krithi_id in chance.sample(sorted(songs), EACH):
            query, right = (
                ask(songs[krithi_id], chance),
                alike[sound_of(" ".join(songs[krithi_id].opening[:3]))],
            )
            hits = search(catalogue, query, limit=5).items
            ranks.append(next((at for at, hit in enumerate(hits) if hit.id in right), 5))
            if ranks[-1] and os.environ.get("MISSES"):
                print(f"  {ranks[-1] + 1} {query} | {songs[krithi_id].opening} | {hits and hits[0].title}")
        print(f"{kind:26} {_figures(ranks[-EACH:])}")
    return ranks


def _figures(ranks: list[int]) -> str:
    return f"first {ranks.count(0) / len(ranks):6.1%}  among five {1 - ranks.count(5) / len(ranks):6.1%}"


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so nothing to search.")
        return 0
    with filled(Path(corpus)) as (_, catalogue):
        ranks = measure(catalogue, int(os.environ.get("SEED", "1")))
    print(f"{f'all {len(ranks)}':26} {_figures(ranks)}")
    return int(ranks.count(0) < FIRST * len(ranks) or ranks.count(5) > (1 - IN_FIVE) * len(ranks))


if __name__ == "__main__":
    sys.exit(main())
