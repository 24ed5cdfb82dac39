"""A Word document's footnotes and endnotes, which become variant readings as a PDF's do."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.lines import Footnote, Line, Passage

_MARKS = {
    RELATIONSHIP_TYPE.FOOTNOTES: qn("w:footnoteReference"),
    RELATIONSHIP_TYPE.ENDNOTES: qn("w:endnoteReference"),
}


class Notes:
    def __init__(self, word: Any) -> None:
        self._texts = {
            (_MARKS[each.reltype], note.get(qn("w:id"))): " ".join(p.text or "" for p in note.iter(qn("w:p")))
            for each in word.part.rels.values()
            if each.reltype in _MARKS
            for note in parse_xml(each.target_part.blob)
        }

    def take(self, run: Any) -> list[str]:
        """The notes whose marks are in a run of text. Each is given once."""
        marks = run.iter(*_MARKS.values()) if self._texts else ()
        return [text for mark in marks if (text := self._texts.pop((mark.tag, mark.get(qn("w:id"))), ""))]


def share_notes(lines: Iterable[tuple[Line, Sequence[Footnote]]], passages: list[Passage]) -> None:
    """Gives each line's notes to the song that has the line, or else to the song before."""
    holders = defaultdict[str, deque[int]](deque)
    for at, passage in enumerate(passages):
        for line in passage.lines:
            holders[line.text].append(at)
    shares, at = defaultdict[int, list[Footnote]](list), 0
    for line, notes in lines:
        if waiting := holders.get(clean(line.text)):
            at = waiting.popleft()
        shares[at] += notes
    for at, share in shares.items():
        passages[at].footnotes = share
