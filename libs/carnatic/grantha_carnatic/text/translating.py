"""Tables for `str.translate`."""

from collections.abc import Mapping

_LATIN = {code: code for code in (*range(0x180), *range(0x1E00, 0x1E70))}


def translation(changes: Mapping[str, str]) -> dict[int, int | str | None]:
    """It lists the Latin letters that stay, too: to miss one costs `translate` an exception."""
    return _LATIN | {ord(old): new or None for old, new in changes.items()}
