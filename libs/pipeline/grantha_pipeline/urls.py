"""One URL for each document, however a link to it is written."""

from urllib.parse import parse_qsl, urlencode

import httpx

from grantha_carnatic.documents.sources import site_name
from grantha_contracts.ids import document_id

_MAX_LENGTH = 2000


def canonical_url(link: str) -> str:
    """The URL to fetch. Raises ValueError for what is no web address."""
    try:
        url = httpx.URL(link.strip())
    except httpx.InvalidURL as error:
        raise ValueError(f"not a valid URL: {error}") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("not an http or https URL")
    if url.userinfo:
        raise ValueError("a URL with a user name or password would be kept in the log for ever")
    if len(str(url)) > _MAX_LENGTH:
        raise ValueError(f"the URL is longer than {_MAX_LENGTH} characters")
    pairs = parse_qsl(url.query.decode(), keep_blank_values=True)
    kept = [(name, value) for name, value in pairs if not name.startswith("utm_")]
    if site_name(url.host).endswith(".blogspot.com"):
        url = url.copy_with(scheme="https", host=site_name(url.host))
        kept = [(name, value) for name, value in kept if name not in ("m", "showComment")]
    if kept != pairs:
        url = url.copy_with(query=urlencode(kept).encode() or None)
    return str(url.copy_with(fragment=None, raw_path=url.raw_path))


def document_at(url: str) -> str:
    """The id of the document at a canonical URL. The scheme and `www.` don't make another one."""
    parsed = httpx.URL(url)
    return document_id(str(parsed.copy_with(scheme="https", host=site_name(parsed.host))))
