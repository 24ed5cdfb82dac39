"""A made-up repertoire of any size, as books and web pages, for when the corpus is absent or too small."""

import random
from dataclasses import dataclass
from itertools import accumulate, count, islice
from pathlib import Path

import pymupdf

RAGAS = "kalyANi tODi bhairavi mOhanam kAmbhOji sAvEri Arabhi SankarAbharaNam bilahari aThANA varALi".split()
STANZAS = (("pallavi", 2), ("anupallavi", 3), ("caraNam", 6))
BOOK_SOURCE, PAGE_SOURCE = "guruguha.org", "lyrics.example"


@dataclass(frozen=True)
class Work:
    title: str
    lines: tuple[str, ...]


def works(seed=0):
    """Endless. Some words are far commoner than others, as in real lyrics."""
    chance = random.Random(seed)
    syllables = [c + v for c in "k g c j t d n p b m y r l v s h nd tr bh S".split() for v in "aaaaAAiIuEO"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(8000)]
    weights = list(accumulate(1 / rank for rank in range(10, len(words) + 10)))
    for _ in count():
        lines = []
        for heading, length in STANZAS:
            lines += [
                heading,
                *(" ".join(chance.choices(words, cum_weights=weights, k=5)) for _ in range(length)),
            ]
        header = ["Composer: Muthuswami Dikshitar", f"Raga: {chance.choice(RAGAS)}", "Tala: Adi"]
        yield Work(" ".join(lines[1].split()[:3]), (*header, *lines))


def write_book(path, entries):
    with pymupdf.open() as book:
        for work in entries:
            page = book.new_page()
            page.insert_text((72, 90), work.title, fontsize=17)
            page.insert_text((72, 130), work.lines, fontsize=11, lineheight=1.5)
        book.save(path, garbage=4, deflate=True)
    return path


def write_page(path, work):
    body = f"<h1>{work.title}</h1><p>{'<br>'.join(work.lines)}</p>"
    path.write_text(f"<html><head><title>{work.title}</title></head><body>{body}</body></html>")
    return path


def write_repertoire(folder, witnesses, as_pages=True, repertoire=works):
    """Like the corpus: two fifths in books of up to 500, the rest a page each. Returns the paths by source.

    Half of the books' works have a page too. Without `as_pages` those are bound as books too.
    """
    folder = Path(folder)
    folder.mkdir(parents=True)
    printed = witnesses * 2 // 5
    everything = list(islice(repertoire(), witnesses - printed // 2))
    posted = everything[printed - printed // 2 :]

    def books(name, entries):
        starts = range(0, len(entries), 500)
        return [write_book(folder / f"{name}-{start}.pdf", entries[start : start + 500]) for start in starts]

    pages = (write_page(folder / f"page-{n}.html", work) for n, work in enumerate(posted))
    return {
        BOOK_SOURCE: books("book", everything[:printed]),
        PAGE_SOURCE: list(pages) if as_pages else books("pages", posted),
    }
