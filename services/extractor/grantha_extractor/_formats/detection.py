"""Tells a document's format from its content, and hands it to that format's reader."""

import re
from collections.abc import Iterable

import filetype

from grantha_carnatic._sources import source_of
from grantha_contracts.record import ReadingWarning
from grantha_contracts.rules import Rules, Source
from grantha_extractor._formats.document import Document, Unreadable, refuse_past
from grantha_extractor._formats.html.page import parse
from grantha_extractor._formats.html.sites import canonical_link, read_page
from grantha_extractor._formats.text import read_text, text_of
from grantha_extractor._formats.transcription import read_transcription, transcription_in
from grantha_extractor._parsing.lines import Passage
from grantha_extractor._settings import ExtractorSettings

_CONVERT = "save it as .docx, or run `soffice --convert-to docx FILE`"
_REFUSED = {
    b"\xd0\xcf\x11\xe0": f"it is an old Word .doc, or has a password; without one, {_CONVERT}",
    b"{\\rtf": f"it is an RTF file; {_CONVERT}",
}
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_MARKUP = re.compile(
    r"<(?:!doctype html|html|head|body|title|p|div|br|h[1-6]|table|pre)[\s>/]", re.IGNORECASE
)
_JSON_OBJECT = re.compile(r'\s*{\s*"')
_WHOLE_PAGE = re.compile("<html", re.IGNORECASE)
_PAGE_END = re.compile("</(?:html|body)", re.IGNORECASE)
_CUT_SHORT = ReadingWarning(
    code="cut-short", message="The page has no closing tag, so its end may be missing"
)
_HEAD = 8192


def passages_of(
    document: Document, rules: Rules, settings: ExtractorSettings
) -> tuple[Source, Iterable[Passage]]:
    if (found := _read_binary(document, settings)) is not None:
        return source_of(rules, document.url, document.requested_source), found
    refuse_past(settings, "max_text_bytes", len(document.data), "bytes of text")
    text = text_of(document)
    head = text[:_HEAD]
    if not text.strip():
        raise Unreadable("the file is empty")
    if head.count("\0") + head.count("\ufffd") > len(head) / 8 or head.count("\x01") > 8:
        kind = filetype.guess_mime(document.data) or "of no known format"
        raise Unreadable(f"it is {kind}; the formats read are PDF, HTML, DOCX, text, PNG, JPEG and TIFF")
    if _JSON_OBJECT.match(head):
        typed = transcription_in(text)
        return source_of(rules, document.url, typed.source), [read_transcription(typed)]
    if not _MARKUP.search(head):
        return source_of(rules, document.url, document.requested_source), read_text(text)
    page = parse(text)
    source = source_of(rules, document.url, document.requested_source, canonical_link(page))
    passages = read_page(page, source.name)
    if _WHOLE_PAGE.search(head) and not _PAGE_END.search(text[-_HEAD:]):
        passages[-1].warnings = [*passages[-1].warnings, _CUT_SHORT]
    return source, passages


def _read_binary(document: Document, settings: ExtractorSettings) -> Iterable[Passage] | None:
    """Each reader's libraries are imported only for a document of its format."""
    data = document.data
    for magic, refusal in _REFUSED.items():
        if data.startswith(magic):
            raise Unreadable(refusal)
    if b"%PDF-" in data[:1024]:
        from grantha_extractor._formats.pdf import read_pdf

        return read_pdf(document, settings)
    if data.startswith(_IMAGES):
        from grantha_extractor._formats.scans import read_image

        return read_image(document, settings)
    if data.startswith(b"PK\x03\x04"):
        from grantha_extractor._formats.word import read_docx

        return read_docx(data, settings)
    return None
