"""Recognises an error page that a server sends with status 200 in place of the document."""

import re

import httpx

from grantha_contracts.events.fetching import ImportRequested
from grantha_fetcher.download import HttpAnswer
from grantha_fetcher.failures import NotFetched

_HEAD = 16384
_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body|title)[\s>]", re.IGNORECASE)
_TITLE = re.compile(rb"<title[^>]*>([^<]{1,200})", re.IGNORECASE)
_GONE = re.compile(r"^\W*404\W*$|\berror 404|\b404 error|not found|does not exist|no longer available")
_BARRED = re.compile(
    r"^\W*error\W*$|access denied|forbidden|just a moment|attention required|captcha|too many requests"
    r"|service unavailable|server error|bad gateway|under maintenance|account suspended|domain.* for sale"
)
_BINARY = (".pdf", ".docx", ".png", ".jpg", ".jpeg", ".tif", ".tiff")
_FRONT_PAGE = re.compile(rb"/(?:(?:index|default)\.\w+)?")


def refuse_error_page(answer: HttpAnswer, request: ImportRequested | None = None) -> None:
    if not answer.data.strip():
        raise NotFetched("the server sent an empty file")
    if b"%PDF-" in answer.data[:1024] or not _MARKUP.search(answer.data, 0, _HEAD):
        return
    found = _TITLE.search(answer.data, 0, _HEAD)
    title = " ".join(found[1].decode(errors="replace").split()) if found else ""
    if (is_gone := bool(_GONE.search(title.lower()))) or _BARRED.search(title.lower()):
        raise NotFetched(f"the server sent an error page: {title!r}", is_gone=is_gone)
    if request:
        asked, reached = httpx.URL(request.url), httpx.URL(answer.url)
        if _FRONT_PAGE.fullmatch(reached.raw_path) and not _FRONT_PAGE.fullmatch(asked.raw_path):
            raise NotFetched("it redirects to the site's front page", is_gone=True)
        if request.format in ("pdf", "docx", "image") or asked.path.lower().endswith(_BINARY):
            raise NotFetched(f"the server sent a web page instead of the file: {title!r}")
