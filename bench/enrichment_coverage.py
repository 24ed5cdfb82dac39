"""Of the anthology, 90% must get a deity, 45% a temple and 50% two tags; of karnatik.com, 75% a deity.

SAMPLE=60 prints a draw to judge, and SEED=2 another.
"""

import os
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.records import compositions
from grantha_carnatic.names.temples import packaged_temples
from grantha_contracts.composition import Composition
from grantha_contracts.lore import Lore
from grantha_enricher.suggestions import suggestions_for
from grantha_enricher.temple import Temples


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no real lyric to measure.")
        return 0
    temples, book = Temples(packaged_temples()), Path(corpus, "anthology/mdeng-484.pdf")
    found = [
        (each, suggestions_for(each, temples) or Lore()) for each in compositions([book], "guruguha.org")
    ]
    having: dict[str, tuple[list[tuple[Composition, Sequence[Any]]], float]] = {
        "a deity": ([(c, (lore.deity,)) for c, lore in found if lore.deity], 0.9),
        "a temple": ([(c, (lore.temple,)) for c, lore in found if lore.temple], 0.45),
        "two tags": ([(c, lore.tags) for c, lore in found if len(lore.tags) >= 2], 0.5),
    }
    for name, (krithis, least) in having.items():
        print(
            f"{name}: {len(krithis)} of {len(found)}, {len(krithis) / len(found):.1%} (at least {least:.0%})"
        )
        for composition, values in random.Random(1).sample(krithis, int(os.environ.get("SAMPLE", "0"))):
            said = "; ".join(f"{each.name} ← {', '.join(each.attribution.evidence[:2])}" for each in values)
            print(f"  {composition.title}: {said}")
    print("temples:", dict(Counter(lore.temple.attribution.method for _, lore in found if lore.temple)))
    print(
        "two tags, style aside:", sum(sum(t.category != "style" for t in lore.tags) >= 2 for _, lore in found)
    )
    print("cycles:", dict(Counter(t.name for _, lore in found for t in lore.tags if t.category == "cycle")))
    is_short = any(len(krithis) < least * len(found) for krithis, least in having.values())
    return int(_site(Path(corpus, "karnatik"), temples) < 0.75 or is_short)


def _site(folder: Path, temples: Temples) -> float:
    songs = list(compositions(sorted(folder.iterdir()), "karnatik.com"))
    sung = [(song, lore.deity) for song in songs if (lore := suggestions_for(song, temples)) and lore.deity]
    print(f"karnatik.com, a deity: {len(sung)} of {len(songs)}, {len(sung) / len(songs):.1%} (at least 80%)")
    chance = random.Random(int(os.environ.get("SEED", "1")))
    for song, deity in chance.sample(sung, int(os.environ.get("SAMPLE", "0"))):
        lyric = " ".join(" ".join(each.text for each in song.lyric_variants[0].sections).split())
        print(f"  {deity.name} ← {song.composer}: {lyric[:300]}")
    return len(sung) / len(songs)


if __name__ == "__main__":
    sys.exit(main())
