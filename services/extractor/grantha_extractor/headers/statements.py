"""Finds fields that lack a plain label, as in `Todi - Adi`, by looking their names up in the tables."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from grantha_carnatic.music.forms import form_named
from grantha_carnatic.music.labels import WORD
from grantha_carnatic.text.scripts import romanised, sound
from grantha_contracts.identity import NameKind
from grantha_extractor.headers.fields import field_labelled, name_in, stated_in
from grantha_extractor.text.known import knows

_MAY_LABEL = re.compile(r"ra+[gkh]|th?a+l")
_FUSED = re.compile(r".{2}(?:(?P<tala>tal)|(?P<raga>rak))(?:am?u?|(?P<sung_in>ena))?$")
_PARTING = re.compile(r"\s[-‐–—]+\s|[–—|/,;·•()\[\]]|(?<=\S{3})\.\s")
_DASH = re.compile(r"\s[-‐]|[-‐]\s|[–—]")
_HYPHENED = re.compile(r"\W*[^\s-]+(?:ः|-\S+(?: \S+){0,2}(?:$| ?[,;(]))")
_NO_NAME = re.compile(r"^[a-z]{1,2} | [a-z]{1,2}$|:")
BYLINE = re.compile(
    r"(?i:(?:lyrics?|written|words) by:? |(?:author|lyrics?|writer) ?[:=] ?)(?P<who>[^\W\d].*)"
)
_EDGES = " .,;:|/()[]-‐–—*_"
_PACE = re.compile(r"(?:ti|tri|catu|catura|kanta|mi|sankirna)s?r?a?(?:kati|natai?|nate|cati)|in|set|kiyate")
_COMPOSED = re.compile(r"(?:iyat?riya|aruliya|aruliceyta|viracita|racita)(?:tu|m|ni)?")
_BY = re.compile(
    r"(?i)(?!sung|rendered|performed)(?:(?P<what>[^\s,]+(?: [^\s,]+)?) )?(?:by|of)\s+(?P<who>.{4,50})"
)
_WORKS = re.compile(
    r"(?:kirtan|sankirtan|kr[iu]?ti|patal|pata|compos|son[kc]|tevaranam|racan|viracit|krtam)\w{0,8}"
)
_LONGEST_LINE, _LONGEST_NAME, _LONGEST_PARAGRAPH = 140, 4, 3000

Sureness = Literal["labelled", "known", "bare", "weak"]


class Told(NamedTuple):
    lead: str
    """What is left of the line, such as a title."""
    values: dict[str, str]
    sureness: Sureness = "labelled"
    """`known` is for `Todi ragam`, `bare` for `Todi` alone, and `weak` for an unknown name beside `ragam`."""


class _Found(NamedTuple):
    name: str
    start: int
    end: int


@lru_cache(maxsize=1024)
def told_in(text: str) -> Told:
    lead, stated = stated_in(text)
    if stated and not _is_statement(text, lead, stated):
        lead, stated = text, {}
    if len(text) > _LONGEST_LINE or ".htm" in text or "//" in text or (stated and _is_plain(lead, stated)):
        return Told(lead, dict(stated))
    rest, values = _without_known_names(text)
    if stated:
        lead, others = stated_in(rest.strip(_EDGES))
        whole = {field: value for field, value in stated.items() if name_in(value) == values.get(field)}
        return Told(lead.strip(_EDGES), {**stated, **others, **values, **whole})
    sureness: Sureness = "known" if values else "bare"
    parts = _parts(rest)
    left = [
        part for at, part in enumerate(parts) if not _take(part, values, is_first=at == 0 and len(parts) > 1)
    ]
    if not values and len(left) == 2 and (named := next(filter(_ends_in_raga_label, left), None)):
        return Told(left[not left.index(named)], {"raga": named.split()[0]}, "known")
    is_cue = sureness == "bare" and len(values) == 1 and left and not _DASH.search(text)  # `… rAma (SrI)`
    if values and not is_cue:
        return Told(" - ".join(left), values, sureness)
    lead, loose = stated_in(text.strip(_EDGES), loosely=True)
    if loose and not lead and text.count(" ") < _LONGEST_NAME:
        return Told("", dict(loose), "weak")
    return Told(text, {})


def _ends_in_raga_label(part: str) -> bool:
    """Whether it is a name and a label, as in `dattapriya rAgaH`. A lyric has the bare stem: `nAda rAga`."""
    words = part.split()
    return len(words) == 2 and field_labelled(words[1]) == "raga" and not romanised(words[1]).endswith("a")


def _is_statement(text: str, lead: str, stated: Mapping[str, str]) -> bool:
    """Whether the labels' words are meant as labels. In `bhAva rAga tALa svarUpakam` they are sung."""
    if ":" in text or "=" in text:
        return True
    if lead and not any(stated.values()):  # `sva-kShEtra -`, whose dash only runs on to the next line
        return False
    if not stated.keys() <= {"raga", "tala"}:
        return True
    kinds: tuple[NameKind, ...] = ("raga", "tala")
    is_set_off = bool(_DASH.search(text) or (not lead and _HYPHENED.match(text)))
    return is_set_off or any(knows(kind, name_in(stated.get(kind, ""))) for kind in kinds)


def _without_known_names(text: str) -> tuple[str, dict[str, str]]:
    values: dict[str, str] = {}
    kind: NameKind
    for kind in ("tala", "raga") if _MAY_LABEL.search(romanised(text)) else ():
        if found := next(_beside_labels(text, kind), None):
            values[kind], text = found.name, f"{text[: found.start]} | {text[found.end :]}"
    return text, values


def is_pace(text: str) -> bool:
    """Whether the text names a tala's subdivision, such as `tisra gati` or `Khanda nadai`."""
    return bool(_PACE.fullmatch(sound(text)))


def composer_in(text: str) -> tuple[str, str] | None:
    """The name in `Krithis of Tyagaraja` or `Tyagaraja Keerthanas Bantu Reethi`, and what follows."""
    if (by := _BY.fullmatch(text.strip(_EDGES))) and knows("composer", who := name_in(by["who"])):
        return who, ""
    words = text.split()
    for at in range(1, min(len(words), 6)):
        if _COMPOSED.fullmatch(heard := sound(words[at])) and at < 5 and len(words) < at + 4:
            return " ".join(words[:at]), " ".join(words[at + 1 :]).strip(_EDGES)
        if _WORKS.fullmatch(heard):
            for end in (at, at - 1):  # `Tyagaraja Pancharatna Keerthanas`
                if knows("composer", name := " ".join(words[:end]).removesuffix("'s").removesuffix("’s")):
                    return name, " ".join(words[at + 1 :]).strip(_EDGES)
    return None


def names_within(text: str, kind: NameKind) -> Iterator[str]:
    """The known names that a text has anywhere, each by its longest run of words."""
    words = list(WORD.finditer(text[:_LONGEST_PARAGRAPH]))
    start = 0
    while start < len(words):
        if len(text) > _LONGEST_LINE and words[start][0].islower():
            start += 1
            continue
        ends = range(min(len(words), start + _LONGEST_NAME), start, -1)
        runs = ((end, text[words[start].start() : words[end - 1].end()]) for end in ends)
        start, name = next(((end, it) for end, it in runs if _is_name(kind, it)), (start + 1, ""))
        yield from [name] * bool(name)


def labelled_within(text: str, kind: NameKind) -> Iterator[str]:
    """The known ragas or talas that stand beside their label, as in a sentence about a song."""
    has_label = _MAY_LABEL.search(romanised(text))
    return (found.name for found in _beside_labels(text[:_LONGEST_PARAGRAPH] if has_label else "", kind))


def _is_plain(lead: str, stated: Mapping[str, str]) -> bool:
    """Whether its labels account for all of it, so that no tala hides in the raga's value or the title."""
    if "tala" in stated and "raga" in stated:
        return not lead or knows("raga", name_in(stated["raga"]))
    return not _MAY_LABEL.search(romanised(f"{lead} {stated.get('raga', '')} {stated.get('mela', '')}"))


def _beside_labels(text: str, kind: NameKind) -> Iterator[_Found]:
    """The known names that stand before or after their label, or are fused to it as in `AditALam`."""
    words = list(WORD.finditer(text))
    for at, word in enumerate(words):
        start, end = word.span()
        fused = _FUSED.search(sound(word[0]))
        if field_labelled(word[0]) == kind:
            for last in reversed(words[at + 1 : at + 1 + _LONGEST_NAME]):
                name = text[words[at + 1].start() : last.end()]
                if _is_name(kind, name) and not text[end : words[at + 1].start()].strip(" :=-‐–—*_"):
                    yield _Found(name, start, last.end())
        elif fused and fused[kind]:
            start = next(
                (cut for cut in range(end - 2, start, -1) if field_labelled(text[cut:end]) == kind), start
            )
        else:
            continue
        for first in words[max(0, at - _LONGEST_NAME) : at + 1]:
            if _is_name(kind, name := text[first.start() : start].rstrip(" -")):
                yield _Found(name, first.start(), end)
        if fused and fused["sung_in"] and "giyate" in romanised(text):  # `mālavarāgeṇa gīyate` is no lyric
            first = word if start > word.start() or not at else words[at - 1]
            yield _Found(text[first.start() : start].rstrip(" -"), first.start(), end)


def _is_name(kind: NameKind, name: str) -> bool:
    is_one_name = not (
        _PARTING.search(name) or _NO_NAME.search(name) or any(map(field_labelled, name.split()))
    )
    return is_one_name and knows(kind, name)


def _parts(text: str) -> list[str]:
    return [part for each in _PARTING.split(text) if (part := each.strip(_EDGES))]


def _take(part: str, values: dict[str, str], *, is_first: bool) -> bool:
    """Adds a part that is only a name to `values`, and says so. A first part is never taken for a tala."""
    words = part.split()
    if len(words) > 7:
        return False
    if values and "raga" not in values and len(words) > 1 and field_labelled(words[0]) == "raga":
        values["raga"] = " ".join(words[1:])
    elif (
        (by := _BY.fullmatch(part))
        and (composer_in(part) or form_named(by["what"] or ""))
        and " of " not in part
    ):
        values |= {"composer": by["who"]} | ({"form": by["what"]} if form_named(by["what"] or "") else {})
    elif knows("composer", credited := name_in(part.partition(":")[2])):  # `Author:`, which a blog has too
        values["composer"] = credited
    elif values and is_pace(part):
        pass
    elif (
        len(words) <= _LONGEST_NAME and (kind := _kind_of(part, values)) and not (is_first and kind == "tala")
    ):
        values[kind] = part
    else:
        return False
    return True


def _kind_of(name: str, values: dict[str, str]) -> NameKind | None:
    kinds: tuple[NameKind, ...] = ("raga", "tala", "composer")
    return next((kind for kind in kinds if kind not in values and knows(kind, name)), None)
