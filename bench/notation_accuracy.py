"""95% of the notation sheets must give notation, with 95% of all avartanams of the right length.

In 80% of the sheets, nine avartanams in ten must be right. Those below that are named.
"""

import os
import sys
from collections import Counter
from pathlib import Path

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no real sheet to measure.")
        return 0
    files, sound, totals = sorted(Path(corpus, "shivkumar").glob("*.pdf")), 0, Counter[str]()
    for file in files:
        document = Document(file.read_bytes(), file.as_uri(), "shivkumar.org")
        if not (notation := read_document(document, packaged_rules())[0].notation):
            print(f"  {file.name}: no notation")
            continue
        flags = Counter(flag.code for flag in notation.flags)
        wrong = notation.avartanams if flags["tala"] else flags["length"]
        totals.update(flags, sheets=1, avartanams=notation.avartanams, wrong=wrong, rows=len(notation.rows))
        totals["placed"] += sum(row.section_order is not None for row in notation.rows)
        if wrong <= notation.avartanams / 10:
            sound += 1
        else:
            print(f"  {file.name}: {wrong} of {notation.avartanams} are off")
    right = 1 - totals["wrong"] / totals["avartanams"]
    print(f"{totals['sheets']} of {len(files)} sheets give notation, and {sound} have nine in ten right")
    print(f"{right:.1%} of {totals['avartanams']:,} avartanams have the right length")
    print(f"{totals['placed']:,} of {totals['rows']:,} rows have a section, {totals['swara']} a stray swara")
    return int(min(totals["sheets"] / len(files), right) < 0.95 or sound < 0.8 * len(files))


if __name__ == "__main__":
    sys.exit(main())
