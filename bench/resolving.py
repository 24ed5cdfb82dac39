"""Resolving must cost at most 1.5 times as much per witness at 25,000 witnesses as at 2,500.

The cost is CPU time, the resolver's and its PostgreSQL backend's together, over whole transactions.
"""

import gc
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import accumulate, count, islice
from pathlib import Path

import psutil

from grantha_carnatic.names.reference import Reference
from grantha_contracts.envelope import new_event
from grantha_contracts.events.extraction import KrithiExtracted
from grantha_resolver.service import Resolver
from grantha_runtime.delivery.effects import Effects
from grantha_runtime.service import in_parts
from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import scalar
from grantha_runtime.store.opening import open_store
from services.resolver.tests.makers import extracted

SMALL, LARGE, LIMIT = 2_500, 25_000, 1.5
BATCH = 250
CONSONANTS = [
    "k",
    "g",
    "c",
    "j",
    "t",
    "d",
    "n",
    "p",
    "b",
    "m",
    "y",
    "r",
    "l",
    "v",
    "s",
    "h",
    "nd",
    "tr",
    "ks",
]


def vocabulary(chance: random.Random) -> list[str]:
    """The words of the anthology's lyrics if CORPUS names it, else made-up ones."""
    if corpus := os.environ.get("CORPUS"):
        rows = map(json.loads, Path(corpus, "expected.jsonl").read_text("utf-8").splitlines())
        texts = (text for row in rows for text in row.get("text", {}).get("latin", []))
        words = sorted({word for text in texts for word in text.split() if len(word) <= 12})
        return chance.sample(words, len(words))
    syllables = [consonant + vowel for consonant in CONSONANTS for vowel in "aaaaiiueo"]
    return ["".join(chance.choices(syllables, k=chance.randint(2, 5))) for _ in range(6000)]


def catalogue(chance: random.Random) -> Iterator[tuple[int, KrithiExtracted]]:
    """Witnesses, each with its work's number. Some words and ragas are far commoner than others.

    A third of the works have a second witness, in which one word in twenty differs.
    """
    words, ragas = vocabulary(chance), [raga.name for raga in Reference().entities("raga")]
    word_weights = list(accumulate(1 / rank for rank in range(10, len(words) + 10)))
    raga_weights = list(accumulate(1 / rank for rank in range(5, len(ragas) + 5)))
    for work in count():
        lines = [chance.choices(words, cum_weights=word_weights, k=length) for length in (6, 12, 24)]
        raga = chance.choices(ragas, cum_weights=raga_weights)
        for copy in range(2 if work % 3 == 0 else 1):
            read = (
                [chance.choice(words) if chance.random() < 0.05 * copy else w for w in ws] for ws in lines
            )
            yield work, extracted(f"w{work}-{copy}", "\n".join(map(" ".join, read)), ragas=raga)


def resolve(size: int) -> Generator[float, None, None]:
    """Resolve a catalogue in an empty store, and yield the cost of each batch."""
    chance = random.Random(0)
    witnesses = list(islice(catalogue(chance), size))
    chance.shuffle(witnesses)
    gc.freeze()  # a resolver doesn't hold its inputs, so it shouldn't pay for tracing ours
    with tempfile.TemporaryDirectory() as home:
        embedded = Settings(home=Path(home), database_url=None, kafka_bootstrap=None, blob_url=None)
        with open_store(embedded) as store, store.connect("resolver") as db:
            effects = Effects(store.service(Resolver))
            backend = psutil.Process(scalar(db, "SELECT pg_backend_pid()"))

            def clock() -> float:
                return time.process_time() + float(sum(backend.cpu_times()[:2]))

            for batch in in_parts(witnesses, BATCH):
                events = [new_event(fact, "bench") for _, fact in batch]
                start = clock()
                effects.apply(db, events)
                yield clock() - start
            krithis = scalar(db, "SELECT count(*) FROM krithis WHERE merged_into IS NULL")
    print(f"{size:,} witnesses of {len({work for work, _ in witnesses}):,} works make {krithis:,} krithis")


def main() -> int:
    small = large = 0.0
    with closing(resolve(SMALL)) as few, closing(resolve(LARGE)) as many:
        for cost in few:  # by turns, so that a busy spell on the machine slows both
            small += cost / SMALL
            large += sum(islice(many, LARGE // SMALL)) / LARGE
        large += sum(many) / LARGE
    print(f"a witness costs {small * 1000:.2f} ms among {SMALL:,} and {large * 1000:.2f} ms among {LARGE:,}")
    print(f"ratio {large / small:.2f} (at most {LIMIT})")
    return int(large / small > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
