"""YAML and TOML as the values that JSON has."""

import tomllib
from collections.abc import Iterator
from typing import Any

from grantha_tables.json_values import keeping_repeats, refusing_bad_json
from grantha_tables.spreadsheet import NotATable

_WORDLESS = {"", "~", "null", "true", "false"}
_MOST_REPEATED = 5_000_000


class Malformed(NotATable):
    """The text breaks the rules of its format."""


def toml_in(text: str) -> list[Any]:
    try:
        with refusing_bad_json():
            return [tomllib.loads(text)]
    except tomllib.TOMLDecodeError as error:
        raise Malformed(f"it is not valid TOML: {error}") from None


def yaml_in(text: str) -> list[Any]:
    """Each document's value. A scalar stays as it is typed, so `no` and `1.10` are text."""
    import yaml  # not every service that reads tables has it

    try:
        with refusing_bad_json():
            return list(_Builder(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))).values())
    except yaml.YAMLError as error:
        raise Malformed(f"it is not valid YAML: {' '.join(str(error).split())}") from None


class _Builder:
    """PyYAML's own builder loses a repeated key, sets aliases no limit, and crashes on deep nesting."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchored: dict[str, tuple[Any, int]] = {}
        self._repeated = 0

    def values(self) -> Iterator[Any]:
        """The values up to the end of the collection that is open."""
        for event in self._events:
            kind = type(event).__name__.removesuffix("Event")
            if kind in ("MappingEnd", "SequenceEnd"):
                return
            if kind == "Alias":
                yield self._alias(event.anchor)
            elif kind in ("Scalar", "SequenceStart", "MappingStart"):
                value = self._value(kind, event)
                if event.anchor:
                    self._anchored[event.anchor] = value, len(str(value))
                yield value

    def _value(self, kind: str, event: Any) -> Any:
        if kind == "Scalar":
            return None if not event.style and event.value.lower() in _WORDLESS else event.value
        items = list(self.values())
        if kind == "SequenceStart":
            return items
        own = keeping_repeats(zip(map(str, items[::2]), items[1::2], strict=True))
        merged = own.pop("<<", None)
        for each in merged if isinstance(merged, list) else [merged]:
            own = each | own if isinstance(each, dict) else own
        return own

    def _alias(self, anchor: str) -> Any:
        if anchor not in self._anchored:
            raise Malformed(f"it is not valid YAML: *{anchor[:50]} refers to no anchor")
        value, size = self._anchored[anchor]
        self._repeated += size
        if self._repeated > _MOST_REPEATED:
            raise NotATable(f"its aliases repeat more than {_MOST_REPEATED:,} characters")
        return value
