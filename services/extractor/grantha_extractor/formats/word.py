"""Word's .docx files."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.exceptions import OpcError
from lxml.etree import XMLSyntaxError

from grantha_extractor.formats.document import Unreadable, refuse_past
from grantha_extractor.formats.word_notes import Notes, share_notes
from grantha_extractor.formats.word_numbering import Numbering
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.lines import Footnote, Line, Passage, Reader, raised

READER = Reader("docx", "3", "DOCX", 0.8, "MEDIUM")

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SHOWN_TWICE = "{*}Fallback"
_LONGEST_WORD = 200
_STYLE_SIZES = {"Title": 26.0, "Heading1": 16.0, "Heading2": 13.0}


def read_docx(data: bytes, settings: ExtractorSettings) -> list[Passage]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            markup = sum(each.file_size for each in archive.infolist() if each.filename.endswith(".xml"))
            is_word = any(name.startswith("word/") for name in archive.namelist())
        if not is_word:
            raise Unreadable("it is a ZIP archive but no Word document; unpack it, or save it as .docx")
        refuse_past(settings, "max_unzipped_bytes", size, "bytes when unzipped")
        refuse_past(settings, "max_text_bytes", markup, "bytes of markup")
        word = docx.Document(BytesIO(data))
        numbering, notes = Numbering(word), Notes(word)
    except (BadZipFile, OpcError, XMLSyntaxError, KeyError, ValueError) as error:
        raise Unreadable(f"the Word document or workbook is truncated or damaged ({error})") from error
    noted = list(_lines(word.element.body, numbering, notes))
    found = passages([line for line, _ in noted], READER)
    share_notes(noted, found)
    return found


def _lines(body: Any, numbering: Numbering, notes: Notes) -> Iterator[tuple[Line, list[Footnote]]]:
    """Each line with its notes. Tables and text boxes are read too, and tracked changes count as accepted."""
    blanks, was_stanza = 0, False
    waiting: list[Footnote] = []
    for paragraph in body.iter(f"{_W}p"):
        if next(paragraph.iterancestors(_SHOWN_TWICE), None) is not None:
            continue
        runs = [run for run in paragraph.iter(f"{_W}r") if _is_shown(run, paragraph)]
        texts = [
            raised(run.text) if run.rPr is not None and run.rPr.superscript else run.text for run in runs
        ]
        styles = [run.rPr for run, text in zip(runs, texts, strict=True) if text.strip()]
        sizes = [style.sz_val.pt for style in styles if style is not None and style.sz_val]
        size = max(sizes, default=_STYLE_SIZES.get(paragraph.style, 11))
        bold = all(style is not None and style.b is not None and style.b.val for style in styles)
        is_italic = all(style is not None and style.i is not None and style.i.val for style in styles)
        markup = (*filter(None, [paragraph.style]), *["italic"] * is_italic)
        text = "".join(texts)
        is_stanza = "\n" in text.strip()
        blanks = blanks or int(is_stanza and was_stanza)
        marked = _marked(runs, texts, notes)
        for at, row in enumerate(((numbering.next_of(paragraph) if text.strip() else "") + text).split("\n")):
            waiting += marked.get(at, [])
            if row := " ".join(row.split()):
                line = Line(row, None, size, bold, blanks > 0, after_wide_gap=blanks > 1, markup=markup)
                yield line, [note._replace(line=line) for note in waiting]
                waiting = []
            blanks = 0 if row else blanks + 1
        was_stanza = is_stanza


def _marked(runs: list[Any], texts: list[str], notes: Notes) -> dict[int, list[Footnote]]:
    """The notes of each line of a paragraph, each with the word before its mark."""
    marked: dict[int, list[Footnote]] = {}
    row, before = 0, ""
    for run, text in zip(runs, texts, strict=True):
        row, before = row + text.count("\n"), (before + text)[-_LONGEST_WORD:]
        for note in notes.take(run):
            marked.setdefault(row, []).append(Footnote(note, lemma=next(reversed(before.split()), None)))
    return marked


def _is_shown(run: Any, paragraph: Any) -> bool:
    """Whether the run is the paragraph's own visible text, and not a text box's or a reading aid."""
    is_hidden = run.rPr is not None and run.rPr.vanish is not None and run.rPr.vanish.val
    return next(run.iterancestors(f"{_W}p", f"{_W}rt")) is paragraph and not is_hidden
