"""English words must find a krithi by its meaning: 32 of the 40 judged queries among the first five.

`meaning_queries.tsv` has model-written paraphrases of what 80 krithis say, each keyed by the file and page of
the meaning's witness. SET=tuning runs the half that the search may be tuned on. IMPORTED is as for `backlog`.
"""

import csv
import os
import sys
from pathlib import Path

from bench.backlog import filled, place_of
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.search.finding import search

IN_FIVE = 32


def measure(catalogue: Catalogue, chosen: str) -> list[int]:
    records = ((each.id, each.composition) for each in catalogue.krithis() if each.composition)
    ids = {place_of(witness): krithi_id for krithi_id, record in records for witness in record.witnesses}
    with Path(__file__).with_name("meaning_queries.tsv").open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["set"] == chosen]
    ranks = []
    for row in rows:
        right, hits = ids.get((row["file"], int(row["page"]))), search(catalogue, row["query"], limit=5).items
        ranks.append(next((at for at, hit in enumerate(hits) if hit.id == right), 5))
        if ranks[-1] and os.environ.get("MISSES"):
            print(f"  {ranks[-1] + 1} {row['query']} | {row['file']} | {hits and hits[0].line}")
    return ranks


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so nothing to search.")
        return 0
    with filled(Path(corpus)) as (_, catalogue):
        ranks = measure(catalogue, os.environ.get("SET", "judged"))
    in_five = len(ranks) - ranks.count(5)
    print(f"Of {len(ranks)} queries, first: {ranks.count(0)}; among five: {in_five} (at least {IN_FIVE})")
    return int(in_five < IN_FIVE)


if __name__ == "__main__":
    sys.exit(main())
