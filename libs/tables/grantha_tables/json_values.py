"""JSON as people's programs write it, read so that nothing in it is lost."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from grantha_tables.spreadsheet import NotATable

_MOST_REPEATS = 1000


def values_in(text: str) -> list[Any]:
    """Parses JSON or JSON Lines. A whole number becomes a Decimal, which allows any number of digits."""
    decoder = json.JSONDecoder(
        strict=False, parse_int=Decimal, parse_constant=lambda _: None, object_pairs_hook=keeping_repeats
    )
    text, values, at = text.strip(), [], 0
    while at < len(text):
        value, at = decoder.raw_decode(text, at)
        values.append(value)
        while text[at : at + 1].isspace():
            at += 1
    return values


@contextmanager
def refusing_bad_json() -> Iterator[None]:
    """Turns invalid or too deeply nested JSON into NotATable. Use it around `values_in` and any walk."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise NotATable(f"it is not valid JSON: {error}") from None
    except RecursionError:
        raise NotATable("it is nested too deeply") from None


def keeping_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A key that comes again, such as a second `charanam`, is told apart by spaces after it."""
    kept, seen = {}, Counter[str]()
    for key, value in pairs:
        key = key.rstrip()
        if seen[key] == _MOST_REPEATS:
            raise NotATable(f"one record has the name {key[:50]!r} more than {_MOST_REPEATS:,} times")
        kept[key + " " * seen[key]] = value
        seen[key] += 1
    return kept
