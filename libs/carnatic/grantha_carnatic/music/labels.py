"""Section headings in six scripts. Whether a doubtful one is a heading depends on the lines around it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from grantha_carnatic.text.scripts import romanised, sound
from grantha_contracts.record import SectionType

Kind = SectionType | Literal["MADHYAMAKALA"]
Style = Literal["full", "bare", "doubtful", "run-on", "letter", "number"]


class Heading(NamedTuple):
    kind: Kind
    label: str
    """As printed."""
    rest: str = ""
    """What follows it on its line."""
    number: int | None = None
    style: Style = "full"
    """`full` is numbered, bracketed or punctuated, `bare` is the name alone, `doubtful` is a name that
    is also a common word or is misspelt, and `run-on` has text after it with nothing between."""
    remark: str = ""
    """What it has in brackets: `caraNam (raagam: kaapi)`."""
    also: Kind | None = None
    """The second name of `Pallavi & Anupallavi`."""
    bracketed: bool = False


# Names are spelt as `scripts.sound` spells them.
_CHARANAM = "cara?n(?:am[us]?|amulu|alu|an?[kn]alu?|ani)"
_SWARAM = "(?:sva|cuva)ra(?:m[us]?|s|mulu)?"
_SAHITYAM = "sa[ik]i?ti?ya(?:m[us]?|s)?"
_NAMES: dict[Kind, str] = {
    "PALLAVI": "palavi",
    "ANUPALLAVI": "anupalavi",
    "CHARANAM": f"{_CHARANAM}|(?:citai?|etukatai?)palavi",
    "SAMASHTI_CHARANAM": f"[sc]am[ai]sti(?:{_CHARANAM}|carana)",
    "CHITTASWARAM": f"cit(?:ai?|e){_SWARAM}",
    "SWARA_SAHITYA": f"(?:cit(?:ai?|e))?{_SWARAM}{_SAHITYAM}",
    "SOLKATTU_SWARA": f"[sc]o[lr]?katu(?:{_SWARAM})?",
    "MUKTAYI_SWARA": f"muktay?i(?:{_SWARAM})?(?:{_SAHITYAM})?",
    "ETTUGADA_SWARA": f"(?:y?etukatai?|caranam?){_SWARAM}",
    "ETTUGADA_SAHITYA": f"(?:y?etukatai?(?:{_SWARAM})?|caranam?{_SWARAM}){_SAHITYAM}",
    "ANUBANDHA": "anupa[mn]ta(?:mu?)?",
    "OTHER": "virutam|tokaiyara",
    "MADHYAMAKALA": f"mat(?:i?y|i)?a(?:ma?)?kala(?:mu?)?(?:{_SAHITYAM})?",
}
_COMMON_WORDS: dict[Kind, str] = {
    "PALLAVI": "a?stayi|etupu|corus|reprain|pa[sc]uram",  # a pasuram is a song of one stanza
    "ANUPALLAVI": "totupu",
    "CHARANAM": "carana?|antara|mutipu|nuti|stansa|verse",
    "CHITTASWARAM": _SWARAM,
    "OTHER": "slokam?|cate",
    "MADHYAMAKALA": "turitam",
}
_MISSPELT: dict[str, Kind] = {
    "anupalavi": "ANUPALLAVI",
    "samasticaranam": "SAMASHTI_CHARANAM",
    "matyamakalasaityam": "MADHYAMAKALA",
}
_MISREAD: dict[str, Kind] = {"palavi": "PALLAVI", "caranam": "CHARANAM", **_MISSPELT}
_LETTERS: dict[str, Kind] = {
    **dict.fromkeys(("p", "pa", "pal"), "PALLAVI"),
    **dict.fromkeys(("a", "ap", "apa", "anu", "anupa"), "ANUPALLAVI"),
    **dict.fromkeys(("c", "ch", "ca", "cha", "char"), "CHARANAM"),
    "sc": "SAMASHTI_CHARANAM",
    **dict.fromkeys(("s", "ss", "sv", "sva"), "SWARA_SAHITYA"),
    "mk": "MADHYAMAKALA",
}

_NAME, _COMMON_WORD = (
    re.compile("|".join(f"(?P<{kind}>{name})" for kind, name in table.items()))
    for table in (_NAMES, _COMMON_WORDS)
)
_OPENING = re.compile(
    r"pal|pa+[sc]|an[ut]|ch?(?:a+[rm]|aa|it|o|u)|sh?[oltvw]|sa+m|asth?|ma+[dt]|mu[kdt]|y?e[dt]|viru|th?o[gkdt]|nud|vers|refr|jat|st|turi"
)
_ORDINALS = {word: at for at, word in enumerate("first second third fourth fifth sixth".split(), 1)}
_BEFORE = re.compile(
    rf"""(?:[\s*\#_•|।॥\u2600-\u27bf\U0001f300-\U0001faff]|[-–—]{{2,}}|[IVX]{{1,4}}\.\s|(?i:section):)*
    (?P<open>[(\[{{]\s*)?
    (?:(?P<number>[0-9]{{1,2}}|(?i:{"|".join(_ORDINALS)}))(?:[.)]\s*|(?:st|nd|rd|th|(?<=[a-zA-Z]))\s)
       |[0-9¹²³⁴⁵⁶⁷⁸⁹]{{1,2}})?""",
    re.VERBOSE,
)
WORD = re.compile(r"(?:[^\s\d!-/:-@\[-`{-~–—‘’“”।॥¹²³⁴]++|(?<=[\u0b80-\u0bff])[1-4¹²³⁴](?=[\u0b80-\u0bff]))+")
"""Unlike `\\w+`, this holds vowel signs and Tamil's pronunciation digits."""
_JOINER = re.compile(r"[ -]")
_AFTER = re.compile(
    r"""[¹²³⁴⁵⁶⁷⁸⁹*_]*
    (?:[\s:.#–—-]*(?:\((?=\d+\)))?(?P<number>\d{1,3}|(?-i:[IVX]{1,4})(?=[\s:.)\]*]*$|[:.]))(?![^\W\d]{2})
       (?:\s?\([A-Z]\)|[a-d]\b|\sof\s\d+)?)?
    (?:\s(?:lyrics?|text)(?=\W*$))?
    (?:[\s:]*[(\[{](?P<remark>[^()]*)[)\]}](?=\s*(?:$|:)))?
    (?P<stop>(?:\s*(?:[:.)\]}।॥|*_=]|[–—-](?!\w)))*)\s*""",
    re.VERBOSE | re.IGNORECASE,
)
_AND = re.compile(r"(?:[&/+,]|and\b)\s*", re.IGNORECASE)
_ROMAN = {numeral: at for at, numeral in enumerate("I II III IV V VI VII VIII IX X XI XII".split(), 1)}
_LETTER_LABEL = re.compile(
    r"""(?P<label>(?P<name>(?P<latin>[PACSM][PCSKhv]?)|[\u0900-\u0963\u0970-\u0d7f]{1,3})
        (?:\s?(?P<number>\d{1,2})(?:\s?\([A-Z]\))?)?)
        (?(latin)(?:\s?[.:)]\s*|\s[–-]\s|\s+|$)|(?:\s?[.:]\s*|$))""",
    re.VERBOSE,
)
# `అ.ప||`, `॥ ಪ ॥`, `a.pa:` and `ca1.`, which a stop or a bar must end.
_STOPPED_LABEL = re.compile(
    r"""[|।॥\s]*(?P<label>(?P<name>(?:[aA]|[अஅఅಅഅ])[. ]{1,2}(?:[pP]a?|[पபపಪപ])
        |(?i:a?pa|ch?a|(?:pal|anu|ch|char)(?=\s?\d*\s?[.:]))
        |[\u0900-\u0963\u0970-\u0d7f]{1,3}(?=\s?\d*\s?[|।॥]))
        (?:\s?(?P<number>\d{1,2}))?)(?:\s?[.:]-?|\s?[|।॥]+)[|।॥\s]*""",
    re.VERBOSE,
)
_NUMBER_LABEL = re.compile(r"\(?(?P<number>\d{1,2})(?:\s?[.):]\s*|\s?(?:\|\||॥|।।)\s*(?=\S)|$)")


@lru_cache(maxsize=1024)  # most steps of a reader ask about each line
def heading_of(text: str, *, misread: bool = False) -> Heading | None:
    """The heading, in full words, that starts a line. `misread` allows for the slips of OCR."""
    named = _opening(text)
    if named or len(text) > 32 or text.count(" ") > (2 if misread else text[:4].lower() == "anu "):
        return named
    return _nearly(text, _MISREAD if misread else _MISSPELT)


def short_heading_of(text: str) -> Heading | None:
    """A label such as `P`, `C 1`, `చ1.`, `అ.ప||` or a bare `2.` at the start of a line."""
    if found := _STOPPED_LABEL.match(text) or _LETTER_LABEL.match(text):
        kind = kind_lettered(found["name"])
        number = int(found["number"]) if found["number"] else None
        if kind and not (number and kind in ("PALLAVI", "ANUPALLAVI")):
            return Heading(kind, found["label"], text[found.end() :], number, "letter")
    if found := _NUMBER_LABEL.match(text):
        return Heading("CHARANAM", found["number"], text[found.end() :], int(found["number"]), "number")
    return None


def kind_lettered(letters: str) -> Kind | None:
    """What `P`, `ಅ.ಪ` or `ca` stands for."""
    return _LETTERS.get(romanised(letters).replace(".", "").replace(" ", ""))


def _opening(text: str) -> Heading | None:
    before = _BEFORE.match(text)
    assert before
    if not _may_open(text[before.end() : before.end() + 4]):
        return None
    for end in reversed(_word_ends(text, before.end())):
        name = sound(text[before.end() : end])
        if found := _NAME.fullmatch(name) or _COMMON_WORD.fullmatch(name):
            kind: Kind = found.lastgroup  # type: ignore[assignment]
            return _heading(text, before, end, kind, is_common=found.re is _COMMON_WORD)
    return None


@lru_cache(maxsize=512)
def _may_open(start: str) -> bool:
    return bool(_OPENING.match(romanised(start)))


def _word_ends(text: str, start: int) -> list[int]:
    ends: list[int] = []
    while len(ends) < 3 and (word := WORD.match(text, start)):
        ends.append(word.end())
        if not _JOINER.match(text, word.end()):
            break
        start = word.end() + 1
    return ends


def _heading(text: str, before: re.Match[str], end: int, kind: Kind, *, is_common: bool) -> Heading | None:
    after = _AFTER.match(text, end)
    assert after
    rest, remark = text[after.end() :], after["remark"] or ""
    label = text[before.end() : after.start("stop")].strip(" *_")
    numeral = after["number"] or before["number"] or ""
    number = int(numeral) if numeral.isdecimal() else _ROMAN.get(numeral) or _ORDINALS.get(numeral.lower())
    if (
        (again := _opening(rest.lstrip("/ ")) if len(rest) < 32 else None)
        and again.kind == kind
        and not again.rest
    ):
        return Heading(kind, label, number=number or again.number)  # `ಪಲ್ಲವಿ | Pallavi`
    if (
        (joined := _AND.match(rest[:40]))
        and (second := _opening(rest[joined.end() : 80]))
        and not second.rest
    ):
        if second.kind == "SAMASHTI_CHARANAM" and kind != "PALLAVI":
            return Heading(second.kind, text.strip(" :"))
        return Heading(kind, text.strip(" :"), also=second.kind)
    if remark and (truer := _opening(remark[:40])) and truer.kind == "SAMASHTI_CHARANAM":
        kind = truer.kind
    style: Style
    if numeral or remark or (after["stop"] and not is_common) or ":" in after["stop"]:
        style = "full"
    elif not rest:
        style = "doubtful" if is_common else "bare"
    elif is_common or not text[end].isspace():
        return None
    else:
        style = "run-on"
    return Heading(kind, label, rest, number, style, remark, bracketed=bool(before["open"]))


def _nearly(text: str, names: dict[str, Kind]) -> Heading | None:
    heard = sound(text)
    for name, kind in names.items():
        slips = max(1, len(name) // 7)
        if Levenshtein.distance(heard, name, score_cutoff=slips) <= slips:
            return Heading(kind, text.strip(" :()"), style="bare" if kind == "MADHYAMAKALA" else "doubtful")
    return None
