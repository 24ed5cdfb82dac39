"""The index's terms. Two witnesses are compared only if they share one.

A witness's terms depend on it alone, so who meets whom is the same in any order of arrival.
"""

from hashlib import blake2b
from zlib import crc32

from grantha_carnatic.names.keys import name_key
from grantha_carnatic.text.keys import loosen
from grantha_resolver.profile import Profile

_OPENING = 14  # letters: past `SrI rAma candra`, with which a hundred works begin
_OPENING_WITH_RAGA = 6
_PASSAGE = 24  # letters: longer than a composer's signature and the stock epithets
_PASSAGES_PER_TERM = 12


def terms(profile: Profile) -> list[int]:
    openings = [text for text in (*map(loosen, profile.titles), profile.lyric) if text]
    ragas = [loosen(name_key("raga", name)) for name, _ in profile.printed.ragas[:1]]
    texts = {
        *(opening[:_OPENING] for opening in openings),
        *(f"{opening[:_OPENING_WITH_RAGA]} {raga}" for opening in openings for raga in ragas),
    }
    return sorted(map(_term, {*(text.encode() for text in texts), *_passages(profile.lyric.encode())}))


def _passages(lyric: bytes) -> list[bytes]:
    """A sample chosen by content, so that two texts choose the same ones from what they share."""
    passages = (lyric[start : start + _PASSAGE] for start in range(len(lyric) - _PASSAGE + 1))
    return [passage for passage in passages if crc32(passage) % _PASSAGES_PER_TERM == 0]


def _term(text: bytes) -> int:
    return int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)
