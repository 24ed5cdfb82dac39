"""Of the anthology, 90% must get a deity, 50% a temple and 50% two tags. SAMPLE=50 prints a draw to judge."""

import os
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grantha_carnatic._reference import Reference
from grantha_carnatic._sources import packaged_rules
from grantha_carnatic._temples import packaged_temples
from grantha_contracts.composition import Composition
from grantha_contracts.events.resolution import KrithiResolved
from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.lore import Lore
from grantha_enricher._suggestions import suggestions_for
from grantha_enricher._temple import Temples
from grantha_extractor._extractor import read_document
from grantha_extractor._formats.document import Document
from grantha_voter._proposal import propose


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no real lyric to measure.")
        return 0
    book, rules = Path(corpus, "anthology/mdeng-484.pdf"), packaged_rules()
    temples, reference, found = Temples(packaged_temples()), Reference(), []
    for record in read_document(Document(book.read_bytes(), book.as_uri(), "guruguha.org"), rules):
        composer = reference.resolve("composer", record.composer or "")
        witness = ResolvedWitness(id="w", document_id="d", ordinal=1, record=record, composer=composer)
        composition = propose(
            KrithiResolved(krithi_id="k", version=1, witnesses=(witness,)), rules
        ).composition
        found.append((composition, suggestions_for(composition, temples) or Lore()))
    having: dict[str, tuple[list[tuple[Composition, Sequence[Any]]], float]] = {
        "a deity": ([(c, (lore.deity,)) for c, lore in found if lore.deity], 0.9),
        "a temple": ([(c, (lore.temple,)) for c, lore in found if lore.temple], 0.5),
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
    return int(any(len(krithis) < least * len(found) for krithis, least in having.values()))


if __name__ == "__main__":
    sys.exit(main())
