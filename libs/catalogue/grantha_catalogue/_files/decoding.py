"""A document's bytes as text."""

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding


def decoded(data: bytes, content_type: str | None = None) -> str:
    """By its byte order mark, its server, its own markup, as UTF-8, or else as Windows-1252."""
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(data)
    is_utf8 = declared or len(data.decode(errors="ignore").encode()) == len(data)
    return html_to_unicode(f"text/plain; charset={declared or ('utf-8' if is_utf8 else 'cp1252')}", data)[1]
