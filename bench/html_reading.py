"""Reading a blog post must cost at most 3 times a bare parsel parse with all its text.

Ten times the sections must cost at most 15 times as much. Costs are the least CPU time of several turns.
"""

import os
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bench.floors import fresh_seconds, parse
from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document
from grantha_extractor.settings import ExtractorSettings

LIMIT, GROWTH_LIMIT = 3.0, 15.0
TURNS = 60
SETTINGS = ExtractorSettings()  # read once, as in the service
SCRIPTS = {"Devanagari": 0x0900, "Telugu": 0x0C00, "Kannada": 0x0C80, "Malayalam": 0x0D00}
CONSONANTS = {"k": 0x15, "c": 0x1A, "t": 0x24, "n": 0x28, "p": 0x2A, "m": 0x2E, "r": 0x30, "v": 0x35}
VOWELS = {"A": 0x3E, "i": 0x3F, "u": 0x41, "E": 0x47}
PROSE = "O Lord who is the refuge of those that seek You! Please listen to this plea of mine, and protect me."


def generated_post(charanams: int) -> bytes:
    """Like Blogger's pages: vowel signs are character references, and a template surrounds the post."""
    dice = random.Random(charanams)

    def word() -> str:
        return "".join(dice.choice([*CONSONANTS]) + dice.choice([*VOWELS]) for _ in range(3))

    labels = ["pallavi", "anupallavi", *(f"caraNam {n + 1}" for n in range(charanams))]
    stanzas = ["<br />".join(" ".join(word() for _ in range(4)) for _ in range(3)) for _ in labels]

    def lyric(texts: list[str], after: str = "") -> str:
        return "".join(
            f"{label}<br />{text}{after}<br /><br />" for label, text in zip(labels, texts, strict=True)
        )

    body = "<b>rAma-tODi</b><br />In the kRti ‘rAma’ – rAga tODi (tALa Adi), he prays.<br /><br />"
    body += f"{lyric(stanzas)}Word-by-word Meaning<br />{lyric(stanzas, f'<br /><br />{PROSE}')}"
    for name, block in SCRIPTS.items():
        letters = {ord(letter): chr(block + at) for letter, at in CONSONANTS.items()}
        letters |= {ord(letter): f"&#{block + at};" for letter, at in VOWELS.items()}
        texts = ["<br />".join(line.translate(letters) for line in text.split("<br />")) for text in stanzas]
        body += f"{name}<br />{lyric(texts)}<hr />Word Division<br />{lyric(texts)}"
    links = "\n".join(f"<li>\n<a href='/{n}.html'>Post {n}</a>\n</li>" for n in range(150))
    return (
        "<html><head><meta charset=UTF-8><title>Thyagaraja Vaibhavam</title>"
        f"<style>{'p {}' * 4000}</style>"
        f"</head><body><div class='post-body'>{body}</div><ul>{links}</ul></body></html>"
    ).encode()


def least_seconds(*jobs: Callable[[], object], turns: int = TURNS) -> list[float]:
    """The jobs take turns, so that a busy moment of the machine falls on all of them."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(turns):
        for job, own in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            own.append(time.process_time() - start)
    return [min(own) for own in times]


def read(data: bytes) -> object:
    return read_document(Document(data, "file:///post.html"), packaged_rules(), SETTINGS)


def main() -> int:
    corpus = os.environ.get("CORPUS")
    files = sorted(Path(corpus, "blog").glob("*.html")) if corpus else []
    posts = [file.read_bytes() for file in files] or [generated_post(n) for n in (1, 3, 8)]
    floor = min(fresh_seconds(parse, posts * 20, loaded=["parsel"]) for _ in range(3)) / 20
    (cost,) = least_seconds(lambda: [*map(read, posts)])
    kind = "real" if files else "generated"
    print(f"{len(posts)} {kind} blog posts: parsel {floor * 1000:.1f} ms, reading {cost * 1000:.1f} ms")
    print(f"ratio {cost / floor:.2f} (at most {LIMIT})")
    small, large = generated_post(30), generated_post(300)
    little, much = least_seconds(lambda: read(small), lambda: read(large), turns=5)
    print(f"ten times the sections: {much / little:.1f} times the cost (at most {GROWTH_LIMIT})")
    return int(cost / floor > LIMIT or much / little > GROWTH_LIMIT)


if __name__ == "__main__":
    sys.exit(main())
