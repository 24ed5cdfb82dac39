"""Reading the packs that release fcc60ad wrote. A log keeps them for ever, though none is written now.

They are compressed with `dictionary.jsonl`, whose bytes must never change. Before that, each run of an
Indic script was moved onto Devanagari's bytes, behind a mark and a byte that names the true script.
"""

from functools import cache
from importlib.resources import files

import zstandard

_MARK = b"\xfd"  # UTF-8 never has it. Data that does has two marks in front, and was not moved.
_DEVANAGARI = 0xA4  # In UTF-8, a letter starts with 0xE0 and either its script's byte or the next.


def decompress(body: bytes) -> bytes:
    data = zstandard.ZstdDecompressor(_dictionary()).decompress(body)
    if data.startswith(2 * _MARK):
        return data[2:]
    first, *runs = data.split(_MARK)
    return first + b"".join(_moved_back(run[1:], script=run[0]) for run in runs)


def _moved_back(run: bytes, script: int) -> bytes:
    for half in (0, 1):
        run = run.replace(bytes([0xE0, _DEVANAGARI + half]), bytes([0xE0, script + half]))
    return run


@cache
def _dictionary() -> zstandard.ZstdCompressionDict:
    content = files("grantha_runtime.log").joinpath("dictionary.jsonl").read_bytes()
    return zstandard.ZstdCompressionDict(content, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
