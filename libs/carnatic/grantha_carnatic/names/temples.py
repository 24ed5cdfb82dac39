"""The table of temples."""

from collections.abc import Iterable
from functools import cache

from grantha_carnatic.names.tables import listed, rows_of
from grantha_contracts.composition import Coordinates
from grantha_contracts.lore import Temple

_LISTS = ("deity_ids", "names", "sung_as", "murtis", "groups")


@cache
def packaged_temples() -> tuple[Temple, ...]:
    return tuple(
        Temple.model_validate(
            row
            | {name: listed(row.get(name)) for name in _LISTS}
            | {"coordinates": Coordinates.model_validate(row) if "latitude" in row else None}
        )
        for row in rows_of("temples")
    )


def temples_with(defined: Iterable[Temple]) -> tuple[Temple, ...]:
    return tuple({temple.id: temple for temple in (*packaged_temples(), *defined)}.values())
