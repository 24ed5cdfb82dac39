"""Glyphs that an Indic font's map omits or misnames. Each is learnt by OCR of a few rows that have it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from unicodedata import category, normalize

from grantha_extractor.formats.pages.page import PrintedPage, Row
from grantha_extractor.formats.pdf.logical_order import FIRST_STAND_IN, UNKNOWN

_INDIC = re.compile("[\u0900-\u0d7f]")
_NOT_OF_THE_FONT = re.compile("[A-Za-z¡-ɏ\ue000-\uf8ff]")
_STAND_IN = re.compile(f"[{chr(FIRST_STAND_IN)}-\U000ffffd]")
_SYLLABLE = re.compile("[\u0900-\u0d7f]{1,7}")
_ROWS_FOR_EACH, _MOST_ROWS = 5, 600
_SURENESS = 0.9
"""The confidence in a row with a learnt glyph. It counts as read by OCR, so a person must approve it."""


class LostGlyphs:
    def __init__(self) -> None:
        self._stand_ins: dict[tuple[str, int], str] = {}
        self._indic_fonts: set[str] = set()
        self._learnt: dict[str, str] = {}
        self._mapped: dict[str, str] = {}
        self._last = ""

    def __len__(self) -> int:
        return len(self._stand_ins)

    def marked(self, font: str, texts: Sequence[str], glyph_ids: Sequence[int]) -> Sequence[str]:
        """A span's texts, with a character of its own for each glyph that is lost."""
        if any(map(_INDIC.search, texts)):
            self._indic_fonts.add(font)
        before, self._last = self._last, texts[-1] if texts else ""
        is_indic = font in self._indic_fonts
        if not is_indic and sum(map(str.isalpha, texts)) != 1:  # a subset may hold only misnamed glyphs
            return texts
        marked = list(texts)
        for at, (text, glyph) in enumerate(zip(texts, glyph_ids, strict=True)):
            around = "".join([texts[at - 1] if at else before, *texts[at + 1 : at + 2]])
            is_stray = bool(_NOT_OF_THE_FONT.fullmatch(text) and _INDIC.search(around))
            if at + 1 < len(texts) and glyph_ids[at + 1] < 0 and category(texts[at + 1][:1] or " ") == "Cn":
                text, marked[at + 1], is_stray = text + texts[at + 1], "", True  # named by two code points
            if glyph > 0 and ((is_indic and text == UNKNOWN) or is_stray or (font, glyph) in self._stand_ins):
                marked[at] = self._stand_ins.setdefault(
                    (font, glyph), chr(FIRST_STAND_IN + len(self._stand_ins))
                )
                self._mapped[marked[at]] = text
        return marked

    def learn(self, rows: Sequence[Row], as_seen: Callable[[Sequence[Row]], list[str]]) -> None:
        if not (sample := _sample(rows)):
            return
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        pairs = [
            (row.text.replace(" ", ""), seen.replace(" ", ""))
            for row, seen in zip(sample, as_seen(sample), strict=True)
        ]
        for _ in range(2):  # two lost glyphs side by side are told apart once either is known
            for text, seen in pairs:
                text = _STAND_IN.sub(lambda found: self._learnt.get(found[0], found[0]), text)
                for _, start, end, first, last in SequenceMatcher(
                    None, text, seen, autojunk=False
                ).get_opcodes():
                    if _STAND_IN.fullmatch(text, start, end) and _SYLLABLE.fullmatch(seen, first, last):
                        votes[text[start]][seen[first:last]] += 1
            for stand_in, counts in votes.items():
                syllable, count = counts.most_common(1)[0]
                if count > counts.total() / 2:
                    self._learnt[stand_in] = syllable

    def mended(self, page: PrintedPage) -> PrintedPage:
        return page._replace(
            rows=[self._mended(row) if _STAND_IN.search(row.text) else row for row in page.rows]
        )

    def _mended(self, row: Row) -> Row:
        def whole(text: str) -> str:
            return normalize(
                "NFC", _STAND_IN.sub(lambda found: self._learnt.get(found[0]) or self._mapped[found[0]], text)
            )

        cells = tuple(cell._replace(text=whole(cell.text)) for cell in row.cells)
        return row._replace(text=whole(row.text), cells=cells, ocr_confidence=_SURENESS)


def _sample(rows: Sequence[Row]) -> list[Row]:
    """A few different rows for each lost glyph."""
    counts = Counter[str]()
    chosen: dict[str, Row] = {}
    for row in rows:
        own = set(_STAND_IN.findall(row.text))
        if (
            row.text not in chosen
            and _INDIC.search(row.text)
            and any(counts[each] < _ROWS_FOR_EACH for each in own)
        ):
            chosen[row.text] = row
            counts.update(own)
    return list(chosen.values())[:_MOST_ROWS]
