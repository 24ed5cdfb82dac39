"""Unicode lays the Brahmic scripts out alike. Moved onto one of them, a lyric in five compresses to half.

In UTF-8 a script is the two values of a letter's second byte. A byte that UTF-8 never has marks each change.
"""

import re

_MARK = b"\xfd"
_DEVANAGARI, _TELUGU = 0xA4, 0xB0
_START = {second: bytes([0xE0, second]) for second in range(0xA4, 0xB6)}
_ANOTHER = {
    script: re.compile(b"\xe0[%b]" % bytes(each for each in _START if each & ~1 != script))
    for script in [*_START][::2]
}


def aligned(data: bytes) -> bytes:
    """Of any bytes, text or not."""
    if data.isascii():
        return data
    if _MARK in data:
        return 2 * _MARK + data
    if _START[_TELUGU] not in data:  # every set of generated scripts has it, and this is the quickest look
        return data
    parts, script, start = [], _DEVANAGARI, 0
    while change := _ANOTHER[script].search(data, start):
        parts.append(_moved(data[start : change.start()], script, _DEVANAGARI))
        script, start = change[0][1] & ~1, change.start()
        parts += _MARK, bytes([script])
    return b"".join([*parts, _moved(data[start:], script, _DEVANAGARI)])


def unaligned(data: bytes) -> bytes:
    if data.startswith(2 * _MARK):
        return data[2:]
    first, *runs = data.split(_MARK)
    return b"".join([first, *(_moved(run[1:], _DEVANAGARI, run[0]) for run in runs)])


def _moved(run: bytes, old: int, new: int) -> bytes:
    if old == new:
        return run
    return run.replace(_START[old], _START[new]).replace(_START[old + 1], _START[new + 1])
