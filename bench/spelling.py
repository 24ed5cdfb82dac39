"""Loosely spelt pages, edited and held against an independent text of each song.

A word is judged if the other text has its rough sound in the same place. Word breaks, the length of a last
vowel and the voicing of a first stop are free, since editions rightly differ in those. The costs of slips
were tuned on every other pair of `spelling.jsonl`, so the two halves are reported apart.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path

from bench.records import compositions
from grantha_carnatic.spelling import edit
from grantha_carnatic.spelling.conventions import Conventions
from grantha_carnatic.spelling.reading import sounds_of
from grantha_carnatic.spelling.sounds import VOWELS, one_letter_a_stop, rough, unpacked, with_own_nasals
from grantha_carnatic.spelling.tamil import in_tamil_letters
from grantha_carnatic.spelling.words import lines_of
from grantha_carnatic.text.keys import without_cues
from grantha_contracts.record import LyricVariant

SOURCES = {"karnatik": "karnatik.com", "shivkumar": "shivkumar.org", "bilingual": "bilingual.example"}
MOST_SPOILT = 1 / 200
SHORTEST = 4


def lyrics(corpus: Path, name: str) -> dict[str, LyricVariant]:
    song = next(compositions([corpus / name], SOURCES[name.partition("/")[0]]))
    return {variant.script: variant for variant in song.lyric_variants}


def sung(variant: LyricVariant) -> list[str]:
    return [without_cues(section.text) for section in variant.sections]


def words(sections: list[str], conventions: Conventions) -> list[str]:
    lines = (line for section in sections for line in lines_of(section, sections[0]))
    found = [each for line in lines for word in line.words for each in sounds_of(word, conventions).split()]
    return [*map(in_tamil_letters, found)] if conventions.language == "ta" else found


def agree(word: str, attested: str) -> bool:
    def levelled(sounds: str) -> str:
        last = rough(sounds[-1]) if sounds[-1] in VOWELS else sounds[-1]
        first = one_letter_a_stop(sounds[0]) if sounds[0] in "gḍdb" else sounds[0].replace("j", "c")
        return with_own_nasals(first + sounds[1:-1] + last)

    return levelled(word) == levelled(attested)


def attested_spellings(ours: list[str], theirs: str) -> Iterator[str | None]:
    matcher = SequenceMatcher(None, rough("".join(ours)), rough(theirs), autojunk=False)
    blocks = matcher.get_matching_blocks()
    for word, end in zip(ours, accumulate(map(len, ours)), strict=True):
        start = end - len(word)
        shifts = [each.b - each.a for each in blocks if each.a <= start and end <= each.a + each.size]
        yield theirs[start + shifts[0] : end + shifts[0]] if shifts and len(word) >= SHORTEST else None


def tally(corpus: Path, pair: dict[str, str]) -> Counter[str]:
    page = lyrics(corpus, pair["file"])["latin"]
    other = [pair["text"]] if "text" in pair else sung(lyrics(corpus, pair["twin"])["kannada"])
    theirs = "".join(words(other, Conventions.of("\n".join(other), page.language)))
    edited = edit(sung(page), page.language)
    before = words(sung(page), Conventions.of("\n".join(sung(page)), page.language))
    after = words(list(edited.sections), Conventions("iso", page.language))
    counts = Counter(words=len(after), emended=len(edited.emendations), doubtful=len(edited.doubts))
    spoilt = set()
    for printed, word, attested in zip(before, after, attested_spellings(after, theirs), strict=True):
        if attested:
            was_right, is_right = agree(printed, attested), agree(word, attested)
            counts.update(judged=1, was_right=was_right, right=is_right, spoilt=was_right and not is_right)
            spoilt |= {f"{unpacked(printed)} > {unpacked(word)}"} if was_right and not is_right else set()
    if spoilt and os.environ.get("SAMPLE"):
        print(f"  {pair['file']}: {', '.join(sorted(spoilt))}")
    return counts


def summary(counts: Counter[str]) -> str:
    before, after = (counts[key] / counts["judged"] for key in ("was_right", "right"))
    return (
        f"of {counts['judged']:,} words, {before:.1%} were right as printed and {after:.1%} are as edited."
        f" {counts['spoilt']} right ones were made wrong ({counts['spoilt'] / counts['was_right']:.2%})."
    )


def main() -> int:
    if not (folder := os.environ.get("CORPUS")):
        print("No CORPUS, so no attested spellings to measure against.")
        return 0
    corpus, total = Path(folder).resolve(), Counter[str]()
    pairs = [*map(json.loads, (corpus / "spelling.jsonl").read_text(encoding="utf-8").splitlines())]
    for half, name in enumerate(("tuned on", "held out")):
        for is_tamil, kind in ((False, "Telugu, Sanskrit and Kannada"), (True, "Tamil")):
            chosen = (pair for pair in pairs[half::2] if ("text" in pair) == is_tamil)
            counts = sum((tally(corpus, pair) for pair in chosen), Counter[str]())
            total += counts
            print(f"{kind}, {name}: {summary(counts)}")
    print(f"In all: {summary(total)} The target is at most {MOST_SPOILT:.2%}.")
    emended, doubtful = (total[key] / total["words"] for key in ("emended", "doubtful"))
    print(f"{emended:.1%} of all words are emended, and {doubtful:.1%} are flagged as doubtful.")
    return int(total["spoilt"] > MOST_SPOILT * total["was_right"])


if __name__ == "__main__":
    sys.exit(main())
