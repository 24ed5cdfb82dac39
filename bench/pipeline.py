"""Importing two anthologies, embedded and on Kafka, and rebuilding the read models from them.

Wall time, the least of a few rounds, so run it on a quiet machine. Ours is of the whole command.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

from bench.deployments import embedded, on_kafka, stopwatch, verdict
from bench.floors import copy_events, fresh_seconds, rawdict
from tests.support import invented

ROUNDS = int(os.environ.get("ROUNDS", "2"))


def anthologies(folder: Path) -> list[Path]:
    if corpus := os.environ.get("CORPUS"):
        return sorted(Path(corpus, "anthology").glob("*.pdf"))
    print("No CORPUS: these books are generated, and far plainer than typeset ones.")
    return [invented.write_book(folder / f"{name}.pdf", islice(invented.works(), 484)) for name in "ab"]


def main() -> int:
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        books = anthologies(Path(folder))
        for _ in range(ROUNDS):
            times["rawdict"].append(
                fresh_seconds(rawdict, [*map(Path.read_bytes, books)], loaded=["pymupdf"])
            )
            with embedded() as grantha:
                with stopwatch(times["embedded"]):
                    grantha("import", "--source", "guruguha.org", *books)
                home, loaded = grantha.settings.home, ["grantha_runtime.store.opening"]
                times["copy"].append(fresh_seconds(copy_events, home, loaded=loaded, clock=time.perf_counter))
                with stopwatch(times["rebuild"]):
                    grantha("rebuild")
            with on_kafka() as (grantha, _, _), stopwatch(times["kafka"]):
                grantha("import", "--source", "guruguha.org", *books)
    least = {name: min(each) for name, each in times.items()}
    met = [
        verdict("embedded import", least["embedded"], "bare rawdict", least["rawdict"]),
        verdict("import on Kafka", least["kafka"], "embedded", least["embedded"], 2),
        verdict("rebuild", least["rebuild"], "read, validate and COPY", least["copy"]),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
