"""The fields that one line states: `Raga: Todi — Tala: Adi`, or `rAga mohana (tALa miSra cApu)`."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from grantha_carnatic.music.labels import WORD, heading_of
from grantha_carnatic.text.language import language_named
from grantha_carnatic.text.scripts import romanised, sound
from grantha_extractor.text.known import is_known
from grantha_extractor.text.lines import Line
from grantha_extractor.text.swaras import is_solfa

_LABELS = {
    "raga": "raga ragam ragamu ragah raag ragas iragam ragena",
    "tala": "tala talam talamu talah taal talena",
    "composer": "composer composed vaggeyakara vaggeyakarar rachana rachane racayita iyatriyavar rupakarta "
    "padalasiriyar lyricist poet aruliyavar kavi racayitr karta",
    "title": "title song",
    "language": "language bhasha bhashe mozhi",
    "form": "form type",
    "deity": "deity devata god goddess",
    "temple": "temple kshetra kshetram sthala sthalam kovil",
    "location": "location place",
    "school": "school sampradaya sampradayam",
    "mela": "mela melam melakarta",
    "arohanam": "aa aro arohana arohanam aroh arohane arokanam",
    "avarohanam": "av ava avo avarohana avarohanam avaroh avarohane avarokanam",
}
_FIELDS = {sound(label): field for field, labels in _LABELS.items() for label in labels.split()}
_MAY_LABEL = re.compile(r"[:：=–—]|-(?!$)|ra+[gk]|th?a+l|mela|aroh|composed by")
_SIGN = re.compile(
    r"(?:\s+(?:by|name)|\(s\))?[*\s]*(?:(?P<colon>[:：=]+-?)|(?P<dash>[–—-]+))?[*\s]*", re.IGNORECASE
)
_PARTING = "([{,;|/–—-*•·’”"
_REMARK = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
_NAME_END = re.compile(
    "|".join(
        (
            r"[(\[{)\]},;|–—•·]|\s[-/](?:\s|$)",  # a remark, or a second name
            r"\sa\.?k\.?a\b|https?:|\s(?i:composer|language)\b",
            r"\s\w+\s?:",  # a label that is none of ours
            r"(?i:(?: [srgmpdn]\d?\b){4})",  # a scale
        )
    )
)
_UNNAMED = re.compile(r"n/?a|none|nil|null|unknown|not known|tbd|\W*", re.IGNORECASE)
_MELA_LINE = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th)? [\w ]{3,40} (?:janyam?|mela\w*)")
_LINK = re.compile(r"(?<=[\s(])https?://\S*|(?<!\S)\S*\.html?\b\S*")
_TWO_LABELS = re.compile(r"([^\s:]{3,9}?) ?(?:[/&,-]|and) ?([^\s:]{3,9}) ?: ?(.+?) ?[/,&–-] ?(.+)")
_HYPHENS = re.compile("[‐‑−]")
_LONGEST_NAME, LONGEST_READ = 64, 600


class Stated(NamedTuple):
    lead: str
    """What comes before the first field."""
    values: Mapping[str, str]
    """Each field's value with its remarks, such as `Todi (8th mela)`."""


class _Label(NamedTuple):
    field: str
    start: int
    end: int
    """Where the value starts."""
    stop: int | None = None
    """Where the value ends, if the label follows it."""


@lru_cache(maxsize=256)  # finding a title, cutting a passage and reading its header all ask about one line
def stated_in(text: str, *, loosely: bool = False) -> Stated:
    """The fields in a line. `loosely` also takes a lone `rAga tODi` or `Adi tALam`, which could be sung."""
    text = _LINK.sub("", text[:LONGEST_READ]) if ".htm" in text or "//" in text else text[:LONGEST_READ]
    text = _HYPHENS.sub("-", text)
    if (
        ":" in text
        and (both := _TWO_LABELS.fullmatch(text))
        and field_labelled(both[1])
        and field_labelled(both[2])
    ):
        text = f"{both[1]}: {both[3]} | {both[2]}: {both[4]}"
    plain = romanised(text)
    if mela := _MELA_LINE.fullmatch(plain):
        return Stated("", {"mela": mela[1]})
    if not (_MAY_LABEL.search(plain) or "ः" in text):
        return Stated(text, {})
    sure, loose = _labels(text)
    follows_title = bool(sure) and sure[-1].field == "title"  # `Song: rAga ratna mAlikacE`
    if loosely or len({label.field for label in loose}) > 1 or (sure and loose and not follows_title):
        sure = sorted(sure + loose, key=lambda label: label.start)
    values: dict[str, str] = {}
    for label, end in zip(sure, [*(later.start for later in sure[1:]), len(text)], strict=False):
        values.setdefault(label.field, text[label.end : label.stop or end].strip())
    return Stated(text[: sure[0].start].strip(" " + _PARTING[:-2]) if sure else text, values)


@lru_cache(maxsize=4096)
def field_labelled(word: str) -> str | None:
    heard = sound(word) if len(word) < 15 else ""
    return "raga" if heard == "ram" and romanised(word) == "raham" else _FIELDS.get(heard)


def states_field(text: str) -> bool:
    """Whether a line starts with a field's label, and so is a field wherever it stands."""
    first = WORD.match(text)
    return bool(first and field_labelled(first[0]) and stated_in(text).values)


@lru_cache(maxsize=128)  # the header reader asks for the name in one value several times
def name_in(value: str) -> str:
    """The name in a value, such as `Todi` in `Todi (8th mela)`. It is empty for `n/a` and the like."""
    value = value.strip()
    name = _NAME_END.split(_REMARK.sub(_unless_leading, value), maxsplit=1)[0]
    name = " ".join(name.split()).strip(" .:*-/‘’“”\"'")
    return "" if _UNNAMED.fullmatch(name) or len(name) > _LONGEST_NAME else name


def with_values(lines: Sequence[Line]) -> Sequence[Line]:
    """Joins a label that stands alone, as in a table's cell, to the value on the next line."""
    short = ((at, line.text) for at, line in enumerate(lines[:-1]) if 3 < len(line.text) < 14)
    labels = {at: field for at, text in short if (field := _FIELDS.get(sound(text))) and "(" not in text}
    joined: list[Line] = []
    start = 0
    for at, field in labels.items():
        label, value = lines[at].text, lines[at + 1].text.lstrip(": ")
        is_label = ":" in label + lines[at + 1].text[0] or at - 2 in labels or at + 2 in labels
        is_value = at + 1 not in labels and not heading_of(value) and not stated_in(value).values
        if is_label and is_value and _may_name(field, value, stands_apart=lines[at + 1].after_gap):
            joined += [*lines[start:at], lines[at]._replace(text=f"{label.rstrip(': ')}: {value}")]
            start = at + 2
    return [*joined, *lines[start:]]


def _may_name(field: str, value: str, *, stands_apart: bool) -> bool:
    """Whether the line below a lone label can be its value, and is not lyric or another label's line."""
    name = name_in(value)
    if field == "language":
        return bool(language_named(value))
    if ":" in value or not name:
        return not name
    if field in ("raga", "tala", "composer") and is_known(field, name):  # type: ignore[arg-type]
        return True
    most = 2 if field in ("raga", "tala") else 8 if field.endswith("rohanam") else 4
    return name.count(" ") < most and not (stands_apart and field in ("raga", "tala"))


def _labels(text: str) -> tuple[list[_Label], list[_Label]]:
    """The labels that are sure, and those that are only a raga or tala word beside a name."""
    sure: list[_Label] = []
    loose: list[_Label] = []
    if not any(map(field_labelled, WORD.findall(text))):
        return sure, loose
    for word in WORD.finditer(text):
        field = field_labelled(word[0])
        if not field or any(label.field == field for label in sure + loose):
            continue
        use = _Use(text, word, follows_label=bool(sure or loose))
        label = _Label(field, word.start(), use.sign.end())
        if field not in ("raga", "tala"):
            sure += [label] if use.labels(field) else []
        elif use.labels_raga_or_tala:
            sure.append(label)
        elif use.has_name_after:
            loose.append(label)
        elif (start := use.name_before) is not None and (not sure or start > sure[-1].end):
            loose.append(_Label(field, start, start, word.start()))
    return sure, loose


class _Use:
    """What stands around a label's word, which tells a label from the same word in a sentence or a lyric."""

    def __init__(self, text: str, word: re.Match[str], *, follows_label: bool) -> None:
        sign = _SIGN.match(text, word.end())
        assert sign
        self.sign, self._word, self._follows_label = sign, word[0], follows_label
        self._before, self._value = text[: word.start()].rstrip(), text[sign.end() :]
        self._opens = not self._before or self._before[-1] in _PARTING
        self.has_name_after = bool(WORD.match(self._value)) and not sign["dash"]

    @property
    def labels_raga_or_tala(self) -> bool:
        if self.sign["dash"]:
            return self._opens or (self._follows_label and bool(WORD.match(self._value)))
        is_marked = self._before or "ः" in self._word
        return bool(self.sign["colon"] or (self._opens and self.has_name_after and is_marked))

    def labels(self, field: str) -> bool:
        if len(self._word) <= 2 and not _is_scale(self._value):
            return False
        if self.sign["colon"]:
            return self._opens or self._follows_label or self._before.lower() in ("musical", "presiding")
        return self._opens and _needs_no_colon(field, self.sign, self._value)

    @property
    def name_before(self) -> int | None:
        """Where the name starts in `… - Todi`, which `Raga` follows."""
        start = max(map(self._before.rfind, _PARTING)) + 1
        return start if 1 <= len(self._before[start:].split()) <= 3 else None


def _needs_no_colon(field: str, sign: re.Match[str], value: str) -> bool:
    if field in ("arohanam", "avarohanam"):
        return _is_scale(value)
    if field == "mela":
        return value[:1].isdigit()
    return bool(sign["dash"] and " " in sign[0]) or "by" in sign[0].lower()


def _is_scale(value: str) -> bool:
    is_of_notes = len(words := value.split()) > 3 and all(len(sound(word)) < 4 for word in words[:4])
    return sound(value[:1])[:1] in tuple("srkmptn") and (is_of_notes or is_solfa(value))


def _unless_leading(remark: re.Match[str]) -> str:
    """A remark ends a name, but `(Chatusra Jati) Dhruva` has its name still to come."""
    return " " if remark.start() == 0 else "|"
