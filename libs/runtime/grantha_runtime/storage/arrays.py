"""Arrays for `unnest`. They spare psycopg a look at the type of each item."""

import struct
from collections.abc import Iterable
from itertools import chain

import psycopg
from psycopg.adapt import Dumper
from psycopg.postgres import types
from psycopg.pq import Format

_HEAD, _SIZE = struct.Struct("!5i"), struct.Struct("!i")


class ByteaArray:
    """The value of a `%b`. No item is null."""

    item_oid = types["bytea"].oid

    def __init__(self, items: Iterable[bytes]) -> None:
        self.items = list(items)


class TextArray(ByteaArray):
    item_oid = types["text"].oid

    def __init__(self, items: Iterable[str | bytes]) -> None:
        self.items = [each.encode() if isinstance(each, str) else each for each in items]


def array_of(numbers: Iterable[int]) -> str:
    """As PostgreSQL reads an array."""
    return f"{{{','.join(map(str, numbers))}}}"


class _ByteasDumper(Dumper):
    format, oid = Format.BINARY, types["bytea"].array_oid

    def dump(self, array: ByteaArray) -> bytes:
        items, dimensions, has_nulls, first_index = array.items, 1, 0, 1
        head = _HEAD.pack(dimensions, has_nulls, array.item_oid, len(items), first_index)
        return b"".join(
            [head, *chain.from_iterable(zip(map(_SIZE.pack, map(len, items)), items, strict=True))]
        )


class _TextsDumper(_ByteasDumper):
    oid = types["text"].array_oid


def teach_arrays(db: psycopg.Connection[tuple[object, ...]]) -> None:
    db.adapters.register_dumper(ByteaArray, _ByteasDumper)
    db.adapters.register_dumper(TextArray, _TextsDumper)
