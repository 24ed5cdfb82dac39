"""A service's rows, compressed. Each is too small to learn its own field names, so a dictionary has them."""

from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files
from threading import local

import zstandard

from grantha_runtime.storage.alignment import aligned, unaligned
from grantha_runtime.storage.database import Db, scalar


class _Unpacker(local):
    """Making one costs as much as unpacking a row, and threads can't share it."""

    @cached_property
    def zstd(self) -> zstandard.ZstdDecompressor:
        return zstandard.ZstdDecompressor(_dictionary())


_UNPACKER = _Unpacker()


def is_packing(db: Db) -> bool:
    """Not in a database that a replica of the first release may still be reading."""
    return bool(scalar(db, "SELECT is_on FROM runtime.packing"))


def packed(db: Db, bodies: Iterable[bytes]) -> list[bytes]:
    if not is_packing(db):
        return list(bodies)
    return compressed(bodies)


def compressed(bodies: Iterable[bytes]) -> list[bytes]:
    return list(map(zstandard.ZstdCompressor(dict_data=_dictionary()).compress, map(aligned, bodies)))


def unpacked(bodies: Iterable[bytes]) -> list[bytes]:
    unpack = _UNPACKER.zstd.decompress
    return [unaligned(unpack(each)) if each.startswith(zstandard.FRAME_HEADER) else each for each in bodies]


def start_packing(db: Db) -> None:
    """Only while no service runs."""
    db.execute("UPDATE runtime.packing SET is_on = true")


@cache
def _dictionary() -> zstandard.ZstdCompressionDict:
    """Stored rows can be read only with these very bytes."""
    shapes = files("grantha_runtime").joinpath("packing.jsonl").read_bytes()
    dictionary = zstandard.ZstdCompressionDict(shapes, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
    dictionary.precompute_compress(level=3)
    return dictionary
