"""Fits the weights of letter pairs and triples that tell an English word from a word of a romanised lyric.

Usage: python tools/fit_english.py CORPUS. It learns from the meanings and lyrics in the folders `karnatik`
and `bilingual`, prints how well it does on a fifth of the words that it left out, and rewrites the table.
"""

import math
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.text.english import LEAST_ENGLISH, is_english, letter_runs
from grantha_carnatic.text.scripts import romanised
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document

TABLE = Path(__file__).parents[1] / "libs/carnatic/grantha_carnatic/data/english_letters.txt"
QUOTED = re.compile(r'\([^()]*\)|"[^"]*"')
LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{3,}(?=[\s.,;:!?]|$)")
PASSES, RATE, LEAST_WEIGHT = 4, 0.15, 0.25


def records(corpus: Path) -> Iterator[ExtractionRecord]:
    for folder, source in (("karnatik", "karnatik.com"), ("bilingual", "bilingual.example")):
        for path in sorted((corpus / folder).resolve().iterdir()):
            yield from read_document(Document(path.read_bytes(), path.as_uri(), source), packaged_rules())


def words_of(corpus: Path) -> list[tuple[str, bool]]:
    """Each word once, with whether it is English. Meanings quote the lyric, so the commoner use decides."""
    english, sung = Counter[str](), Counter[str]()
    for record in records(corpus):
        for section in (each for variant in record.lyric_variants for each in variant.sections):
            sung.update(re.findall("[a-z]{3,}", romanised(section.text)))
        for line in (line for meaning in record.meanings for line in meaning.text.split("\n")):
            english.update(LOWER_CASE_WORD.findall(QUOTED.sub("", line)) if is_english(line) else ())
    words = [(word, True) for word in english if english[word] > 3 * sung[word]]
    return sorted(words + [(word, False) for word in sung if sung[word] > english[word]])


def fitted(words: Sequence[tuple[str, bool]]) -> dict[str, float]:
    """Logistic regression, in which the rarer English words count twice."""
    weights = defaultdict[str, float](float)
    for done in range(PASSES):
        for word, english in words:
            runs = letter_runs(word)
            chance = (1 + math.tanh(sum(weights[run] for run in runs) / 2)) / 2
            for run in runs:
                weights[run] += (english - chance) * (1 + english) * RATE / (1 + done)
    return {run: round(weight, 1) for run, weight in sorted(weights.items()) if abs(weight) >= LEAST_WEIGHT}


def main(corpus: Path) -> None:
    words = words_of(corpus)
    random.Random(1).shuffle(words)
    left_out, weights = words[: len(words) // 5], fitted(words[len(words) // 5 :])
    for kind, name in ((True, "English"), (False, "sung")):
        sums = [sum(weights.get(run, 0) for run in letter_runs(word)) for word, it in left_out if it == kind]
        share = sum(each > LEAST_ENGLISH for each in sums) / len(sums)
        print(f"{share:.1%} of {len(sums):,} unseen {name} words are taken for English")
    TABLE.write_text("".join(f"{run} {weight}\n" for run, weight in fitted(words).items()), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
