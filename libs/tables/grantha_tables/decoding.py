"""A document's bytes as text."""

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding


def decoded(data: bytes, content_type: str | None = None) -> str:
    """Goes by the byte order mark, the server or the markup. Otherwise tries UTF-8, then Windows-1252."""
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(data)
    valid = data.decode(errors="ignore")
    # A few broken bytes, as where a file is cut short, don't make the rest of it Windows-1252.
    broken, beyond_ascii = len(data) - len(valid.encode()), len(valid) - len(valid.encode("ascii", "ignore"))
    is_utf8 = declared or 10 * broken <= beyond_ascii
    return html_to_unicode(f"text/plain; charset={declared or ('utf-8' if is_utf8 else 'cp1252')}", data)[1]
