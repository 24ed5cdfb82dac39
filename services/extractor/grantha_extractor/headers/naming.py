"""A song's title, among the lines that could be one and the words that sites and books add to it."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from grantha_carnatic.music.forms import form_named
from grantha_carnatic.text.english import english_share
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.identity import NameKind
from grantha_extractor.text.known import knows

_PARTING = re.compile(r"\s+[|:‐–—-]+\s+|:\s+|\s+\(\s*|\s*\)")
_DASH = re.compile(r"(?:\s+[|:‐–—-]+|:)\s+(?![^()]*\))")
_SITE_WORDS = re.compile(r"(?i)\s+(?:song )?(?:lyrics?|notations?|with meanings?)\b.*")
_SERIAL = re.compile(r"^\W*\d{1,4}[.)।]?\s+")
_BREAK = re.compile(r"\s*(?:[|।॥/,;!?(]|\.\.|\s[‐–-]|[‐–-]{2})")
_SHORTEST, _ALIKE = 4, 80
_OPENING_WORDS, _OPENING_SOUNDS = 3, 10


def opens_with(lyric: str, title: str, *, anywhere: bool = False) -> str | None:
    """The part of the title that has the lyric's first words. `anywhere` lets it start at a later word."""
    opening = sound(lyric[:120])
    for part in _parts(title, anywhere):
        heard = sound(part)
        is_whole = len(heard) <= 1.3 * len(opening) + 4 and len(heard) >= _SHORTEST
        if is_whole and fuzz.ratio(heard, opening[: len(heard)], score_cutoff=_ALIKE):
            return part
    return None


def title_within(text: str, opening: str) -> str:
    """The title without a site's additions: `Carnatic Songs - Bantu Reethi Lyrics` gives `Bantu Reethi`."""
    text = _SITE_WORDS.sub("", text) or text
    parts = [part for part in _DASH.split(text) if part and not form_named(part)] or [text]
    echoed = (part for part in parts if opens_with(opening, part))
    text = next(echoed, None) or min(parts, key=english_share)
    if english_share(text):
        text = opens_with(opening, text, anywhere=True) or text
    words = text.split()
    while (
        "(" not in text
        and len(words) > 1
        and script_of(words[-1]) == "latin" != script_of(words[0])
        and script_of(words[0])
    ):
        words.pop()
    return " ".join(words)


def without_names(title: str, opening: str, values: dict[str, str]) -> str:
    """Moves a raga or a tala at either end of a title into `values`, if the lyric opens without it."""
    if "(" in title:
        return title
    words, sung = title.split(), sound(opening)
    kind: NameKind
    for kind in ("tala", "raga", "tala"):
        for name, rest in ((words[-2:], words[:-2]), (words[-1:], words[:-1]), (words[:1], words[1:])):
            heard = sound("".join(name))
            is_sung = heard in sung if rest[:1] == words[:1] else kind == "raga" or sung.startswith(heard)
            is_beside = not is_sung and knows(kind, " ".join(name))
            if kind not in values and is_beside and opens_with(opening, " ".join(rest), anywhere=True):
                values[kind], words = " ".join(name), rest
    return " ".join(words)


def opening_words(lyric: str) -> str:
    """The lyric's first few words, which serve as the title of a song that has none."""
    words = (_BREAK.split(lyric.lstrip(" (|।॥"))[0] or lyric).split()
    count = _OPENING_WORDS
    while count < len(words) and len(sound(" ".join(words[:count]))) < _OPENING_SOUNDS:
        count += 1
    return " ".join(words[:count]).strip(" .-‐")


def _parts(title: str, anywhere: bool) -> Iterator[str]:
    for part in _PARTING.split(_SITE_WORDS.sub("", _SERIAL.sub("", title))):
        yield part
        words = part.split() if anywhere else []
        yield from (" ".join(words[start:]) for start in range(1, min(5, len(words) - 1)))
