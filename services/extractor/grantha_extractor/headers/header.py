"""The header reader: title, raga, tala and the rest, from the lines before a lyric in any format."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from grantha_carnatic.music.forms import form_named
from grantha_carnatic.music.paces import jati_alone, pace_in
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.language import language_named
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import Raga
from grantha_extractor.headers.fields import LONGEST_READ, name_in, stated_in
from grantha_extractor.text.known import id_of, is_composer, knows
from grantha_extractor.text.lines import Header, Line
from grantha_extractor.text.ragamalika import names_ragamalika

_MELA = re.compile(r"(?:^|[(\[{,]\s*(?:mela\w*\s*)?)(\d{1,2})(?![\d/])", re.IGNORECASE)
_SERIAL = re.compile(r"^(?:#+\s*|\d{1,4}(?:[.)।]\s*| (?=\D)))+")
_ORNAMENTED = re.compile(r"([~=+•·♦❖✦–—-]{1,8}) +(?P<title>.*\S) \1")
_TITLE_REMARK = re.compile(r"\s+[(\[{]([^()\[\]{}]*)[)\]}]$")
_AT = re.compile(r"\s+(?:at|in)\s+|\s*,\s*")
_CREDIT = re.compile(r"https?:|www\.|\.html?\b|@|©|^[^:]{1,40}:(?:\s|$)")
_PERSON = re.compile(r"(?:[A-Z][a-z]+ ){1,3}[A-Z][a-z]+")
_BESIDE = re.compile(r"[()\[\]{},;–—-]")
_LONGEST_PACE = 4
_SCALE = ("arohanam", "avarohanam")
_SCALE_END = re.compile(r"\|\||[(){}\[\];]")


def read_header(lines: Sequence[Line], header: Header) -> list[Line]:
    """Fills in what `header` lacks, and returns the lines that it has no place for."""
    others: list[Line] = []
    values: dict[str, str] = {}
    below_tala = None
    for line, following in zip_longest(lines, lines[1:]):
        lead, stated = stated_in(line.text)
        below_tala = following if "tala" in stated else below_tala
        if lead and not (stated and is_english(lead)):
            others.append(line if lead == line.text else line._replace(text=lead))
        values = {**stated} | {field: value for field, value in values.items() if value}
    header.title = header.title or title_in(values.get("title", ""), header).strip(" ,;|–—-") or None
    others = _take_title(others, header)
    unplaced = []
    for line in others:
        wanted = {"raga", "tala"} - values.keys()
        loose = stated_in(line.text, loosely=True).values if wanted else {}
        values = {**loose, **values}
        if wanted & loose.keys() or _take_form(line.text, header):
            continue
        if "composer" not in values and _names_composer(line.text, is_below_tala=line == below_tala):
            values["composer"] = line.text
        else:
            unplaced.append(line)
    note_fields(values, header)
    _take_pace(lines, header)
    return unplaced


def note_fields(values: Mapping[str, str], header: Header) -> None:
    """Puts these values into `header`, in the fields that it doesn't have yet."""
    names = {field: name_in(value) or None for field, value in values.items()}
    if names.get("raga") and not header.ragas:
        header.ragas = _ragas_from(values)
        header.is_ragamalika = names_ragamalika(values["raga"])
    elif len(header.ragas) == 1:
        header.ragas = [with_scale(header.ragas[0], values)]
    if names.get("tala") and not header.tala:
        header.tala, header.pace = _tala_from(values["tala"]), pace_in(values["tala"])
    header.composer = header.composer or names.get("composer")
    header.school = header.school or names.get("school")
    header.language = header.language or language_named(names.get("language") or "")
    header.form = header.form or form_named(names.get("form") or "")
    if names.get("temple") and not header.temple:
        header.temple, header.temple_location = _name_and_place(values["temple"])
    if names.get("deity") and not header.deity:
        header.deity, place = _name_and_place(values["deity"])
        header.temple = header.temple or place
        header.temple_location = header.temple_location or place
    header.temple_location = names.get("location") or header.temple_location


def raga_from(value: str) -> Raga:
    return Raga(name=name_in(value), mela=_mela_in(value))


def with_scale(raga: Raga, values: Mapping[str, str]) -> Raga:
    """Adds the mela, arohanam and avarohanam that a raga doesn't have yet."""
    found = {field: _SCALE_END.split(values[field])[0].strip(" ,|") for field in _SCALE if field in values}
    stated = {"mela": _mela_in(values.get("mela", "")), **found}
    new = {field: value for field, value in stated.items() if value and not getattr(raga, field)}
    return raga.but(**new)


def is_credit(text: str) -> bool:
    """Whether the line is a link, or has a label that is no field of ours, such as `Version: …`."""
    return bool(_CREDIT.search(text))


def _mela_in(value: str) -> int | None:
    number = _MELA.search(value)
    return int(number[1]) if number and 1 <= int(number[1]) <= 72 else None


def _ragas_from(values: Mapping[str, str]) -> list[Raga]:
    value = values["raga"]
    listed = re.search(r"[(:–-]([^()]+,[^()]+)", value) if names_ragamalika(name_in(value)) else None
    names = [name for name in map(name_in, listed[1].split(",")) if name] if listed else []
    several = [Raga(name=name, order=order) for order, name in enumerate(names, 1)]
    return several or [with_scale(raga_from(value), values)]


def _tala_from(value: str) -> str:
    """The name without the word for tala. A jati in a remark is part of it: `Eka (Tisra)` is not `Eka`."""
    name = name_in(value)
    rest, _, last = name.rpartition(" ")
    name = rest if rest and sound(last).startswith("tala") else name
    jati = next((remark.strip() for remark in _BESIDE.split(value) if jati_alone(remark)), "")
    whole = f"{jati} {name}" if value.find(jati) < value.find(name) else f"{name} - {jati}"
    usual = id_of("tala", name) if value.lstrip().startswith(name) else None  # its usual jati adds nothing
    return whole if jati and knows("tala", whole) and id_of("tala", whole) != usual else name


def _take_pace(lines: Sequence[Line], header: Header) -> None:
    """The kalai and nadai may stand anywhere in the tala's line, or on a line of their own."""
    for line in lines if header.tala else ():
        if line.text.count(" ") < _LONGEST_PACE or (header.tala or "") in line.text:
            header.pace = header.pace.filled_from(pace_in(line.text[:LONGEST_READ]))


def _name_and_place(value: str) -> tuple[str | None, str | None]:
    name, *place = _AT.split(value, maxsplit=1)
    return name_in(name) or None, (place[0].strip(" .,;") or None) if place else None


def _take_title(lines: list[Line], header: Header) -> list[Line]:
    """The title is the largest line that could be one, or the first. Returns the lines that are left."""
    lines = [line for line in lines if not line.text.strip("#.) ").isdigit()]
    fitting = [line for line in lines if _could_be_title(line.text)]
    if not header.title and fitting:
        header.title = title_in(max(fitting, key=lambda line: line.size).text, header)
    left = []
    for line in lines:
        title = title_in(line.text, header) if line in fitting[:4] else ""
        if title == header.title:
            continue
        if title and not header.alternate_title and script_of(title) != script_of(header.title or ""):
            header.alternate_title = title
        else:
            left.append(line)
    return left


def _could_be_title(text: str) -> bool:
    bare = _TITLE_REMARK.sub("", text) if len(text) <= 120 else ""
    return bool(script_of(bare)) and not is_english(bare) and not is_credit(bare)


def title_in(text: str, header: Header) -> str:
    """The title without its serial number and remark. A remark such as `(varNam)` sets `header`'s form."""
    text = ornamented["title"] if (ornamented := _ORNAMENTED.fullmatch(text)) else text
    if remark := _TITLE_REMARK.search(text):
        words = [remark[1], *reversed(remark[1].split())]
        header.form = header.form or next(filter(None, map(form_named, words)), None)
        text = text[: remark.start()]
    return _SERIAL.sub("", text).strip(' *_‘’“”"')


def _names_composer(text: str, *, is_below_tala: bool) -> bool:
    """A bare name is the composer's if we know it, or if it stands where the composer's usually does."""
    if len(text) > 50 or is_credit(text) or is_english(text):
        return False
    return (is_below_tala and bool(_PERSON.fullmatch(text))) or is_composer(text)


def _take_form(text: str, header: Header) -> bool:
    form = form_named(text) if len(text) < 30 else None
    header.form = header.form or form
    return bool(form)
