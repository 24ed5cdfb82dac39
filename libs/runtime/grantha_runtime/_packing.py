"""A service's rows, compressed. Each is too small to learn its own field names, so a dictionary has them."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import zstandard

from grantha_runtime._database import Db, scalar


def packed(db: Db, bodies: Iterable[bytes]) -> list[bytes]:
    """JSON stays as it is in a database that a replica of the first release may still be reading."""
    if not scalar(db, "SELECT is_on FROM runtime.packing"):
        return list(bodies)
    return list(map(zstandard.ZstdCompressor(dict_data=_dictionary()).compress, bodies))


def unpacked(bodies: Iterable[bytes]) -> list[bytes]:
    unpack = zstandard.ZstdDecompressor(_dictionary()).decompress
    return [unpack(each) if each.startswith(zstandard.FRAME_HEADER) else each for each in bodies]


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
