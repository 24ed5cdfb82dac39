"""Fits the weights of the runs of letters by which a lyric's language is told.

Usage: python tools/fit_languages.py CORPUS. It learns from the songs and pallavis whose language a source
states, prints how well it does on a fifth of the songs that it left out, and rewrites the table.
"""

import json
import random
import sys
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.text.language import (
    HEAD_START,
    TOLD,
    Weights,
    chances,
    language_named,
    language_of,
    plainly_other,
    runs_in,
)
from grantha_carnatic.text.scripts import sound
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document

TABLE = Path(__file__).parents[1] / "libs/carnatic/grantha_carnatic/data/language_letters.txt"
SONGS = {
    "karnatik/*": "karnatik.com",
    "bilingual/*": "bilingual.example",
    "wild/masala-man-corpus.json": "wild.example",
}
PALLAVIS = "lists/five-site-index.json"
SCARCE = {
    "ml": """ente ninte njan njangal ninne enne ennil ninnude ennude entu entinu engane ingane ivide avan aval
        ceyyunnu ceyvan ceytu ceyyenam tozhunnen kaitozham vannu varunnu kanunnu kanuvan parayunnu cholluka
        colli ketto vazhunna vilangunna vasikkunna aruluka arulenam tannil tannude ennum ennalum allo ayyo
        illallo undo innu ippol eppozhum valare nalla kondu koodi pole mamaka palikkenam kattidenam
        vanangunnen ninakku enikku tanne ullil ozhinju arinju kaninju valarunnu cheyteedunnu akunnu ulla""",
    "hi": """hai hain mein ki ke ko se aur nahin mero mere mera meri tero tere teri tum tumhare ham hamare aaj
        sab mori more mohe kaun kahe kya jab tab ab koi prabhuji kahat karat gavat bajat aavat jaat sunat
        dekho suno kijiye dijiye liyo diyo gayo bhayo rahe rahi bin sang man nain piya jiya sakhi""",
}
"""Common words of the languages that few songs are in. They are model-written."""
PASSES, RATE, KEPT_RUNS = 6, 2, 4000


class Song(NamedTuple):
    language: str
    stanzas: tuple[str, ...]

    @property
    def lyric(self) -> str:
        return "\n".join(self.stanzas)

    @property
    def is_left_out(self) -> bool:
        """By its first sounds, so that all the texts of one song fall on the same side."""
        return zlib.crc32(sound(self.stanzas[0])[:5].encode()) % 5 == 0


def songs(corpus: Path) -> Iterator[Song]:
    for pattern, source in SONGS.items():
        for path in sorted(corpus.resolve().glob(pattern)):
            for record in read_document(Document(path.read_bytes(), path.as_uri(), source), packaged_rules()):
                for each in () if "language" in record.inferred else record.lyric_variants[:1]:
                    if each.language in TOLD:
                        yield Song(each.language, tuple(section.text for section in each.sections))


def pallavis(corpus: Path) -> Iterator[Song]:
    """In a language of which there is little, a title is better than nothing, and so are common words."""
    for row in json.loads((corpus / PALLAVIS).read_text("utf-8")):
        language = language_named(row.get("language") or "") or ""
        if language in TOLD and (text := row.get("pallavi") or (language in SCARCE and row["names"][0])):
            yield Song(language, (text,))
    for language, words in SCARCE.items():
        drawn = random.Random(1)
        yield from (Song(language, (" ".join(drawn.sample(words.split(), 5)),)) for _ in range(150))


def fitted(examples: Sequence[Song]) -> Weights:
    """Fits every run that recurs, and then again only those that weigh most.

    Sources call a song Telugu for its composer's sake when all its words are Sanskrit. The second fit
    leaves out the examples that the first shows to be such.
    """
    counts = Counter(run for song in examples for run in runs_in(song.lyric))
    weights = regression(examples, sorted(run for run, count in counts.items() if count > 2))
    heaviest = sorted(sorted(weights, key=lambda run: min(weights[run]) - max(weights[run]))[:KEPT_RUNS])
    borne_out = [
        song
        for song in examples
        if song.language in ("sa", *SCARCE) or chances(song.lyric, weights=weights)["sa"] < 0.5
    ]
    return {run: tenths for run, tenths in regression(borne_out, heaviest).items() if any(tenths)}


def regression(examples: Sequence[Song], kept: Sequence[str]) -> Weights:
    """Logistic. A text in a rare language is repeated, and a whole song counts for more than a pallavi.

    No run speaks for Sanskrit or against another language, so borrowed words can't outweigh native ones.
    """
    texts = [(runs_in(song.lyric), TOLD.index(song.language)) for song in examples for _ in song.stanzas[:2]]
    row_of = {run: row for row, run in enumerate(kept)}
    sizes = Counter(language for _, language in texts)
    steps = [
        (np.array(sorted(row_of[run] for run in runs if run in row_of), int), len(runs) ** -0.5, language)
        for runs, language in texts
        for _ in range(round((max(sizes.values()) / sizes[language]) ** 0.5) if runs else 0)
    ]
    weights, order = np.zeros((len(kept), len(TOLD))), random.Random(1)
    start = np.eye(len(TOLD))[0] * HEAD_START
    for done in range(PASSES):
        order.shuffle(steps)
        for rows, scale, language in steps:
            odds = np.exp(weights[rows].sum(axis=0) * scale + start)
            weights[rows] += (
                (np.eye(len(TOLD))[language] - odds / odds.sum()) * scale * RATE / (1 + done) ** 0.5
            )
            weights[rows, 0] = 0
            weights[rows] = weights[rows].clip(0)
    return {run: tuple(round(10 * each) for each in weights[row]) for run, row in row_of.items()}


def report(unseen: Sequence[Song], weights: Weights) -> None:
    for code in TOLD:
        lyrics = [song.lyric for song in unseen if song.language == code]
        told = Counter(language_of(lyric, weights=weights) for lyric in lyrics)
        doubted = sum(bool(plainly_other(code, lyric, chances(lyric, weights))) for lyric in lyrics)
        print(f"{len(lyrics)} unseen songs stated to be {code}: told as {dict(told)}, {doubted} doubted")


def main(corpus: Path) -> None:
    whole = list(songs(corpus))
    examples = [*whole, *pallavis(corpus)]
    seen = [song for song in examples if not song.is_left_out]
    report([song for song in whole if song.is_left_out], fitted(seen))
    rows = (" ".join([run, *map(str, tenths)]) + "\n" for run, tenths in fitted(examples).items())
    TABLE.write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
