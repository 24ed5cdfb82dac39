"""A stored document, made safe to show beside what was read from it."""

import re
from contextlib import suppress
from threading import Lock

import filetype
from fastapi import Response
from lxml import etree, html
from w3lib.encoding import html_to_unicode

from grantha_catalogue.queries.catalogue import NotFound
from grantha_contracts.transcription import Transcription

_INERT = "default-src 'none'; frame-ancestors 'self'"
_LONG_SIDE = 1600
_MARKUP = re.compile(r"<(?:html|body|p|div|br|table|pre)[\s>/]", re.IGNORECASE)
_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_ACTIVE = "script style link meta base iframe frame object embed img audio video source svg".split()
_drawing = Lock()  # MuPDF is not safe across threads


def page_image(data: bytes, number: int) -> bytes:
    import pymupdf  # large, and only a curator who opens a PDF needs it

    kind = "pdf" if b"%PDF-" in data[:1024] else filetype.guess_extension(data)
    try:
        if kind in ("pdf", "png", "jpg", "tif"):
            with _drawing, pymupdf.open(stream=data, filetype=kind) as document:
                page = document[number - 1]
                scale = _LONG_SIDE / max(page.rect.width, page.rect.height, 1)
                return bytes(page.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).tobytes("png"))
    except (IndexError, RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise NotFound(f"Page {number} can't be drawn: {error}") from error
    raise NotFound("The document has no pages.")


def stored_copy(
    data: bytes, checksum: str, content_type: str | None, *, may_be_scrolled: bool = False
) -> Response:
    """It can run no script either way. The page around it can scroll it only if they share an origin."""
    policy = f"sandbox{' allow-same-origin' * may_be_scrolled}; {_INERT}"
    content, media_type, suffix = snapshot(data, content_type)
    saving = {"Content-Disposition": f'attachment; filename="{checksum[:12]}.{suffix}"'} if suffix else {}
    return Response(content, media_type=media_type, headers={"Content-Security-Policy": policy, **saving})


def is_a_download(data: bytes) -> bool:
    return bool(filetype.guess_extension(data))


def snapshot(data: bytes, content_type: str | None) -> tuple[bytes, str, str | None]:
    """The content, its media type, and a suffix if it is a file to download.

    The response's Content-Security-Policy keeps a page safe. Its markup is stripped only to make it legible.
    """
    if suffix := filetype.guess_extension(data):
        return data, "application/octet-stream", suffix
    _, text = html_to_unicode(content_type, data)
    with suppress(ValueError):
        typed = Transcription.model_validate_json(text).model_dump(exclude={"format"}, exclude_none=True)
        lyric = typed.pop("lyric")
        lines = [f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in typed.items()]
        return "\n".join([*lines, "", lyric]).encode(), "text/plain", None
    if not _MARKUP.search(text):
        return text.encode(), "text/plain", None
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = html.document_fromstring(_EARLY_END.sub("", text).encode(), parser)
    etree.strip_elements(page, *_ACTIVE, with_tail=False)
    for element in page.iter(etree.Element):
        element.attrib.clear()  # links and handlers, and the widths and colours of a page three times as wide
    return etree.tostring(page, method="html", encoding="utf-8"), "text/html", None
