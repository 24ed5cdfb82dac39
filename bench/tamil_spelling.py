"""Tamil generated from karnatik.com's romanised songs, held against the spelling of real Tamil books.

A word is judged if the books have words that sound the same, and is right if one of those is spelt the same.
"""

import os
import re
import sys
from collections import defaultdict
from pathlib import Path
from unicodedata import normalize

from bench.records import compositions
from grantha_carnatic.text.generating import generate_scripts

_WORD = re.compile("[அ-்]{4,}")


def _sound(word: str) -> str:
    """Less what a romanisation leaves open: which n, r or s, and a doubled consonant."""
    return re.sub(r"(.)்(?=\1)", "", word.translate(str.maketrans("னறஸஷ", "நரசச")))


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no real Tamil to measure against.")
        return 0
    spellings = defaultdict(set)
    for book in Path(corpus).glob("wild/pmuni*.html"):
        for word in _WORD.findall(normalize("NFC", book.read_text("utf-8"))):
            spellings[_sound(word)].add(word)
    pages = sorted(Path(corpus, "karnatik").iterdir())
    songs = [
        each
        for each in compositions(pages, "karnatik.com")
        if any(v.language == "ta" for v in each.lyric_variants)
    ]
    texts = [
        variant for song in songs for variant in generate_scripts(song).variants if variant.script == "tamil"
    ]
    words = [word for text in texts for section in text.sections for word in _WORD.findall(section.text)]
    judged = [word for word in words if _sound(word) in spellings]
    wrong = [word for word in judged if word not in spellings[_sound(word)]]
    print(f"{len(texts)} of {len(songs)} songs are generated in Tamil, with {len(words)} words")
    print(f"of the {len(judged)} that the books have, {1 - len(wrong) / len(judged):.1%} are spelt as there")
    for word in wrong[:: max(1, len(wrong) // 40)] if os.environ.get("SAMPLE") else ():
        print(f"  {word}, not {' or '.join(sorted(spellings[_sound(word)]))}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
