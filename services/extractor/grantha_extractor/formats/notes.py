"""Footnotes, which become variant readings as a PDF's do."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.lines import Footnote, Line, Passage, Reader

_MARK = re.compile("\ufdd0([0-9]{1,9})\ufdd1")  # Unicode keeps these two for a program's own use


class Notes:
    def __init__(self) -> None:
        self._notes: dict[str, Footnote] = {}

    def mark(self, text: str, lemma: str | None = None) -> str:
        """What to put in the text where the note's mark is. Its lemma is by default the word before."""
        self._notes[key := str(len(self._notes))] = Footnote(clean(_MARK.sub("", text)), lemma=lemma)
        return f"\ufdd0{key}\ufdd1"

    def passages(self, lines: Iterable[Line], reader: Reader) -> list[Passage]:
        """Each line's notes go to the song that has the line, or else to the song before."""
        noted = list(map(self._taken_from, lines))
        found = passages([line for line, _ in noted], reader)
        holders = defaultdict[str, deque[int]](deque)
        for at, passage in enumerate(found if self._notes else ()):
            for line in passage.with_surroundings:
                holders[line.text].append(at)
        shares, at = defaultdict[int, list[Footnote]](list), 0
        for line, notes in noted if self._notes else ():
            if waiting := holders.get(clean(line.text)):
                at = waiting.popleft()
            shares[at] += notes
        for at, share in shares.items():
            found[at].footnotes = share
        return found

    def _taken_from(self, marked: Line) -> tuple[Line, Iterator[Footnote]]:
        parts = _MARK.split(marked.text)
        line = marked._replace(text=" ".join("".join(parts[::2]).split())) if parts[1:] else marked
        return line, (
            note._replace(line=line, lemma=note.lemma or next(reversed(before.split()), None))
            for before, key in zip(parts[::2], parts[1::2], strict=False)
            if (note := self._notes.get(key)) and note.text
        )
