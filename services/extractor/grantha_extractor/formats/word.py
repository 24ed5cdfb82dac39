"""Word's .docx files."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml.parser import parse_xml
from lxml.etree import XMLSyntaxError

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.notes import Notes
from grantha_extractor.formats.text import lines_of_paragraphs
from grantha_extractor.formats.word_numbering import Numbering
from grantha_extractor.text.lines import Line, Passage, Reader, raised

READER = Reader("docx", "4", "DOCX", 0.8, "MEDIUM")

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_GONE = (f"{_W}del", f"{_W}moveFrom")
_MARKS = {
    RELATIONSHIP_TYPE.FOOTNOTES: f"{_W}footnoteReference",
    RELATIONSHIP_TYPE.ENDNOTES: f"{_W}endnoteReference",
}
_INDIC = re.compile("[\u0900-\u0dff]")
_OFF = ("0", "false", "off")
Format = dict[str, str]


def read_docx(data: bytes) -> list[Passage]:
    try:
        word = _Word(docx.Document(BytesIO(data)))
    except (BadZipFile, OpcError, XMLSyntaxError, KeyError, ValueError) as error:
        raise Unreadable(f"the Word document is truncated or damaged ({error})") from error
    return word.notes.passages(lines_of_paragraphs(word.paragraphs()), READER)


class _Word:
    def __init__(self, word: Any) -> None:
        self.notes, self._body, self._numbering = Notes(), word.element.body, Numbering(word)
        self._styles = {each.get(f"{_W}styleId"): each for each in word.styles.element.iter(f"{_W}style")}
        self._usual = _format_in(word.styles.element.find(f"{_W}docDefaults/{_W}rPrDefault"))
        self._of_style = cache(self._inherited)
        self._notes = {
            (_MARKS[each.reltype], note.get(f"{_W}id")): " ".join(p.text or "" for p in note.iter(f"{_W}p"))
            for each in word.part.rels.values()
            if each.reltype in _MARKS
            for note in parse_xml(each.target_part.blob)
        }

    def paragraphs(self) -> Iterator[Line]:
        """Tables and text boxes are read too, and tracked changes count as accepted."""
        runs: list[tuple[str, Format]] = []
        every = self._body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback' or w:trPr/w:del])]")
        for paragraph in every:
            runs += self._runs(paragraph)
            if paragraph is not every[-1] and _format_in(paragraph.pPr).keys() & {"del", "moveFrom"}:
                continue  # its end is deleted, so it runs on into the next
            text, shown = "".join(text for text, _ in runs), [form for text, form in runs if text.strip()]
            sizes = [int(size) / 2 for form in shown if (size := form.get("sz", "")[:4]).isdecimal()]
            bold, italic = (all(form.get(name, "0") not in _OFF for form in shown) for name in "bi")
            markup = (*filter(None, [paragraph.style]), *["italic"] * italic)
            number = self._numbering.next_of(paragraph) if shown else ""
            yield Line(number + text, None, max(sizes, default=11), bold, markup=markup)
            runs = []

    def _runs(self, paragraph: Any) -> Iterator[tuple[str, Format]]:
        """The paragraph's own visible text, which is not a text box's or a reading aid."""
        around = self._usual | self._of_style(paragraph.style or "Normal")
        for run in paragraph.iter(f"{_W}r"):
            own, text = _format_in(run), run.text
            form = around | self._of_style(own.get("rStyle", "")) | own
            if _INDIC.search(text):  # Word formats complex scripts apart
                form |= {name: form[f"{name}Cs"] for name in ("b", "i", "sz") if f"{name}Cs" in form}
            is_own = next(run.iterancestors(f"{_W}p", f"{_W}rt", *_GONE)) is paragraph
            if is_own and form.get("vanish", "0") in _OFF:
                marks = ((it.tag, it.get(f"{_W}id")) for it in run.iter(*_MARKS.values()))
                noted = "".join(self.notes.mark(self._notes.pop(mark, "")) for mark in marks)
                yield (raised(text) if form.get("vertAlign") == "superscript" else text) + noted, form

    def _inherited(self, name: str, depth: int = 0) -> Format:
        if (style := self._styles.get(name)) is None or depth > 20:
            return {}
        return self._inherited(style.basedOn_val, depth + 1) | _format_in(style)


def _format_in(holder: Any) -> Format:
    """A program other than Word sets no format for complex scripts, and means the plain one for them too."""
    properties = () if holder is None else holder.iterfind(f"{_W}rPr/*")
    own = {each.tag.removeprefix(_W): each.get(f"{_W}val", "1") for each in properties}
    return {f"{name}Cs": own[name] for name in ("b", "i", "sz") if name in own} | own
