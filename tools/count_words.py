"""Counts the words of exactly spelt lyrics in each language, for the model that restores a loose spelling.

Usage: python tools/count_words.py CORPUS. A song that `spelling.jsonl` has is left out, in whatever document
it stands, so that the pairs there can measure the model.
"""

import json
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.spelling.conventions import Conventions
from grantha_carnatic.spelling.reading import sounds_of
from grantha_carnatic.spelling.sounds import one_letter_a_stop, unpacked, with_own_nasals
from grantha_carnatic.spelling.words import lines_of
from grantha_carnatic.text.keys import loosen, match_key, without_cues
from grantha_contracts.record import LyricVariant
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document

TABLES = Path(__file__).parents[1] / "libs/carnatic/grantha_carnatic/data/words"
SONGS = {
    "bilingual/*.html": "kannada",
    "anthology/mdeng-484.pdf": "latin",
    "blog/*.html": "telugu",
    "wild/ambuda-org-gitagovinda.xml": "latin",
    "wild/masala-man-corpus.json": "latin",
    "wild/belaguru-bhajans-export.json": "kannada",
}
"""Each set of documents, with the script in which it is exact."""
TAMIL_BOOKS = "wild/pmuni*.html"
RUN = 12


def variants(path: Path) -> Iterator[LyricVariant]:
    for record in read_document(Document(path.read_bytes(), path.as_uri(), None), packaged_rules()):
        yield from record.lyric_variants


def lyric(variant: LyricVariant) -> str:
    return "\n".join(without_cues(section.text) for section in variant.sections)


def runs(text: str) -> set[str]:
    key = loosen(match_key(text))
    return {key[at : at + RUN] for at in range(len(key) - RUN + 1)}


def measured_songs(corpus: Path) -> set[str]:
    """Every run of sounds in the songs of `spelling.jsonl`."""
    found = set()
    for pair in map(json.loads, (corpus / "spelling.jsonl").read_text(encoding="utf-8").splitlines()):
        found |= runs(pair.get("text", ""))
        for name in filter(None, (pair["file"], pair.get("twin"))):
            found.update(*(runs(lyric(variant)) for variant in variants(corpus / name)))
    return found


def texts(corpus: Path) -> Iterator[tuple[str, str]]:
    measured = measured_songs(corpus)
    for pattern, script in SONGS.items():
        for variant in (each for path in sorted(corpus.glob(pattern)) for each in variants(path)):
            if variant.script == script and variant.language in ("sa", "te", "kn"):
                own = runs(text := lyric(variant))
                if len(own & measured) < len(own) / 5:
                    yield variant.language, text
    for path in sorted(corpus.glob(TAMIL_BOOKS)):
        lines = [
            " ".join(re.findall("[ஃ-்]+", line)) for line in path.read_text(encoding="utf-8").splitlines()
        ]
        lines = [*filter(None, lines)]
        shared = [bool(runs(line) & measured) for line in lines]
        kept = (line for at, line in enumerate(lines) if not any(shared[max(0, at - 2) : at + 3]))
        yield "ta", "\n".join(kept)


def words(text: str, language: str) -> Iterator[str]:
    conventions = Conventions.of(text, language)
    for line in lines_of(text, text) if conventions.is_exact else ():
        for printed in () if line.is_solfa else line.words:
            for sounds in with_own_nasals(sounds_of(printed, conventions)).split():
                yield unpacked(one_letter_a_stop(sounds) if language == "ta" else sounds)


def main(corpus: Path) -> None:
    counts = defaultdict[str, Counter[str]](Counter)
    for language, text in texts(corpus.resolve()):
        counts[language].update(words(text, language))
    for language, counted in counts.items():
        by_count = defaultdict(list)
        for word, count in sorted(counted.items()):
            by_count[count].append(word)
        rows = [
            f"{count} {row}\n"
            for count in sorted(by_count, reverse=True)
            for row in textwrap.wrap(" ".join(by_count[count]), 150, break_long_words=False)
        ]
        (TABLES / f"{language}.txt").write_text("".join(rows), encoding="utf-8")
        print(f"{language}: {len(counted):,} words, from {counted.total():,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
