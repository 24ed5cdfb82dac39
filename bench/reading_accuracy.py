"""The reader gets 85% of `wild`'s keyed songs right, and the checks notice 95% of damaged readings."""

import os
import random
from collections import Counter
from pathlib import Path

from bench.answer_keys import Verdict, judged, keyed_documents
from grantha_extractor.doubts.confidence import cost_of
from grantha_extractor.doubts.doubts import SERIOUS
from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.reading import damage

RIGHT, CANDID, NOTICED = 0.85, 0.99, 0.95


def report_warnings(verdicts: list[Verdict]) -> None:
    """A warning that is alone on right readings, and never on a wrong one, may cost too much."""
    alone = Counter[tuple[str, bool]]()
    for verdict in verdicts:
        codes = (
            {it.code for it in verdict.song.warnings if cost_of(it, 10_000) >= SERIOUS}
            if verdict.song
            else set()
        )
        alone.update((code, not verdict.faults) for code in codes if len(codes) == 1)
    for code in sorted({code for code, _ in alone}):
        print(f"  {code} alone: {alone[code, True]} right, {alone[code, False]} wrong")


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no files to read.")
        return 0
    verdicts: list[Verdict] = []
    sound: list[damage.Reading] = []
    for _, document, keys in keyed_documents(Path(corpus)):
        try:
            songs = damage.readings(document)
        except Unreadable:
            songs = []
        verdicts += (own := [judged([it.record for it in songs], key) for key in keys])
        is_right = [it.song for it in own if not it.faults]
        sound += [it for it in songs if it.record in is_right and not damage.is_noticed([it])]
    right = [it for it in verdicts if not it.faults]
    candid = sum(not it.faults or it.is_low for it in verdicts)
    wasted = sum(it.is_low for it in right if it.song)
    print(f"{len(verdicts)} songs: {len(right)} right, {wasted} of those LOW; {candid} right or LOW")
    report_warnings(verdicts)
    noticed = {each.__name__: damage.noticed(sound, each, random.Random(1)) for each in damage.DAMAGES}
    for name, each in noticed.items():
        print(f"{name}: {sum(each)} of {len(each)} noticed")
    share = sum(map(sum, noticed.values())) / sum(map(len, noticed.values()))
    print(f"{share:.1%} of all damage is noticed")
    return int(len(right) < RIGHT * len(verdicts) or candid < CANDID * len(verdicts) or share < NOTICED)
