"""What the pipeline makes of the whole corpus, and whether the order of import matters.

It takes minutes, so it runs only by itself: `CORPUS=... python -m bench.whole_corpus [--once] [--apparatus]`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bench.deployments import embedded, on_kafka
from tests.support.command import SAMPLES

Json = dict[str, Any]
Place = tuple[str, int]

FOLDERS = {
    "anthology": "guruguha.org",
    "guruguha": "guruguha.org",
    "karnatik": "karnatik.com",
    "karnatik-real": "karnatik.com",
    "shivkumar": "shivkumar.org",
    "blog": "",
}
PORTION = 300  # files to a command
SAMPLE = 20


def import_shuffled(grantha: Any, corpus: Path, seed: int) -> None:
    chance = random.Random(seed)
    commands = []
    for folder, source in FOLDERS.items():
        files = sorted((corpus / folder).iterdir())
        chance.shuffle(files)
        size = 1 if folder == "anthology" else PORTION
        commands += [("--source", source, *files[at : at + size]) for at in range(0, len(files), size)]
    chance.shuffle(commands)
    for command in commands:
        grantha("import", *command, code=(0, 1))


def place(witness: Json) -> Place:
    file = "/".join(unquote(witness["sourceUrl"]).split("/")[-2:])
    return file, int((witness["pageRange"] or "1").partition("-")[0])


def rows(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def pairs(group_of: dict[str, str]) -> set[tuple[str, str]]:
    groups = defaultdict(list)
    for member, group in sorted(group_of.items()):
        groups[group].append(member)
    return {pair for members in groups.values() for pair in combinations(members, 2)}


def joins_are_right(corpus: Path, krithis: list[Json]) -> bool:
    krithi_at = {place(witness): krithi["id"] for krithi in krithis for witness in krithi["witnesses"]}
    found = defaultdict(list)
    for row in rows(corpus / "expected.jsonl"):
        if row["set"] in ("mdeng", "mdskt", "karnatik", "shivkumar"):
            name = f"anthology#{row['entry']}" if "entry" in row else row["file"]
            found[name].append(krithi_at.get((row["file"], row.get("page", 1)), f"missing {row}"))
    editions = [len(set(ids)) == 1 for ids in found.values() if len(ids) == 2]
    work_of = {row["witness"]: row["work"] for row in rows(corpus / "identity.jsonl")}
    keyed = work_of.keys() & found.keys()
    true, joined = pairs({w: work_of[w] for w in keyed}), pairs({w: found[w][0] for w in keyed})
    right = len(true & joined)
    print(f"{len(krithi_at):,} witnesses make {len(krithis):,} krithis")
    print(f"editions joined: {sum(editions)} of {len(editions)}")
    print(f"true pairs joined: {right} of {len(true)}; false pairs: {len(joined) - right}")
    return all(editions) and right >= 0.95 * len(true) and right >= 0.99 * len(joined)


def has_one_dikshitar(krithis: list[Json]) -> bool:
    """One that is left unresolved would be a second."""
    composers = Counter((krithi["composer"] or "", krithi["composerId"]) for krithi in krithis)
    named = {composer: count for composer, count in composers.items() if "ksh" in composer[0].lower()}
    print("composers with 'ksh':", named)
    return all(known for name, known in named if "dik" in name.lower().replace("ee", "i"))


def editions_agree(krithis: list[Json]) -> bool:
    entries = 0
    for krithi in krithis:
        editions = {each["id"] for each in krithi["witnesses"] if place(each)[0].startswith("anthology/")}
        for entry in krithi["apparatus"]:
            if (
                sum(bool(editions & {*each["witnessIds"]}) for each in (entry["lemma"], *entry["variants"]))
                > 1
            ):
                entries += 1
                print(f"  {krithi['title']}: {shown(entry)}")
    print(f"differences between the editions: {entries}")
    return not entries


def shown(entry: Json) -> str:
    readings = " | ".join(reading["text"] or "(omitted)" for reading in entry["variants"])
    return f"{entry['lemma']['text'] or '(added)'} ] {readings}"


def sampled_apparatus(krithis: list[Json]) -> Iterator[str]:
    """For a reader to judge."""
    shared = [krithi for krithi in krithis if len({each["sourceName"] for each in krithi["witnesses"]}) > 1]
    shared.sort(key=lambda krithi: min(map(place, krithi["witnesses"])))
    for krithi in random.Random(2).sample(shared, SAMPLE):
        yield krithi["title"]
        yield from (f"  {shown(entry)}" for entry in krithi["apparatus"])


def digest_of(grantha: Any) -> str:
    """With the sample that warms up a deployment on Kafka."""
    grantha("import", "--source", "guruguha.org", SAMPLES / "guruguha.org")
    return str(grantha.digest())


def other_digests(corpus: Path) -> Iterator[str]:
    for seed in (2, 3):
        with embedded() as grantha:
            import_shuffled(grantha, corpus, seed)
            yield digest_of(grantha)
    with on_kafka() as (grantha, _, _), grantha.services(["resolver"], stderr=subprocess.DEVNULL):
        import_shuffled(grantha, corpus, 4)
        yield grantha.digest()


def measure(corpus: Path, *, once: bool, apparatus: bool) -> bool:
    with embedded() as grantha:
        import_shuffled(grantha, corpus, 1)
        krithis, first = grantha.export("--all"), digest_of(grantha)
    met = [joins_are_right(corpus, krithis), has_one_dikshitar(krithis), editions_agree(krithis)]
    print(*sampled_apparatus(krithis) if apparatus else (), f"digest {first}", sep="\n", flush=True)
    for digest in () if once else other_digests(corpus):
        print(f"digest {digest}", flush=True)
        met.append(digest == first)
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--once", action="store_true", help="import in one order only")
    parser.add_argument("--apparatus", action="store_true", help=f"print that of {SAMPLE} shared krithis")
    options = parser.parse_args()
    if not os.environ.get("CORPUS"):
        parser.error("CORPUS must name the folder of third-party documents")
    sys.exit(not measure(Path(os.environ["CORPUS"]).resolve(), **vars(options)))
