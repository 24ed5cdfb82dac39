"""Names the kind of a difference, so that those with one cause can be counted together."""

import re
import unicodedata

from pydantic import JsonValue
from rapidfuzz.distance import Prefix

from grantha_contracts.composition import Difference

_WIDTH = 60
_OF_FIELD = (
    (r"lyric/[^/]*/generated( \(\d+\))?/.*", "generated script"),
    (r"lyric/.*/unplaced \d+", "unplaced text"),
    (r"lyric/.*/school", "school"),
    (r"meaning/.*", "meaning"),
    (r"notation/.*", "notation"),
    (r"lyric/.*", "section's text"),
)


def kind_of(difference: Difference) -> str:
    """Such as `last line restored` or `tala added`."""
    field, before, after = difference.field, difference.before, difference.after
    name = next((name for pattern, name in _OF_FIELD if re.fullmatch(pattern, field)), None)
    name = name or re.sub("[A-Z]", lambda capital: f" {capital[0].lower()}", field)
    if name == "review" and not (before and after):
        return "review opened" if after else "review closed"
    if before in (None, "", []):
        return f"{name} added"
    if after in (None, "", []):
        return f"{name} dropped"
    if name == "section's text":
        return _of_lyric(str(before), str(after))
    if isinstance(before, int | float) and isinstance(after, int | float):
        return f"{name} {'raised' if after > before else 'lowered'}"
    if name == "state":
        return f"state changed from {before} to {after}".replace("_", " ")
    return f"{name} changed"


def gist_of(difference: Difference) -> str:
    """The first line or item that each side has and the other lacks, as in `- Adi + Rupaka`."""
    old, new = _parts(difference.before), _parts(difference.after)
    gone, come = (next((it for it in own if it not in other), "") for own, other in ((old, new), (new, old)))
    if not (gone or come):  # only their order or their number differs
        gone, come = ", ".join(old), ", ".join(new)
    alike = Prefix.similarity(gone, come)
    start = alike - _WIDTH // 4 if alike > _WIDTH // 2 else 0
    return "  ".join(f"{sign} {_excerpt(text, start)}" for sign, text in (("-", gone), ("+", come)) if text)


def _parts(value: JsonValue) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [line for item in items if item is not None for line in str(item).splitlines()]


def _excerpt(text: str, start: int) -> str:
    return "…" * bool(start) + text[start : start + _WIDTH] + "…" * (len(text) > start + _WIDTH)


def _of_lyric(before: str, after: str) -> str:
    if before.split() == after.split():
        return "spaces or line breaks changed"
    old, new = before.split("\n"), after.split("\n")
    fewer, more = sorted((old, new), key=len)
    remaining = iter(more)
    if all(line in remaining for line in fewer):
        ends = {"last ": more[: len(fewer)], "first ": more[-len(fewer) :], "": fewer}
        where = next(end for end, lines in ends.items() if lines == fewer)
        lines = "line" if where and len(more) == len(fewer) + 1 else "lines"
        return f"{where}{lines} {'restored' if more is new else 'dropped'}"
    if _letters(before) == _letters(after):
        return "word breaks or punctuation changed"
    return "words changed"


def _letters(text: str) -> str:
    """With their marks: an Indic vowel sign is no letter to `str.isalpha`."""
    return "".join(each for each in text if unicodedata.category(each)[0] in "LMN")
