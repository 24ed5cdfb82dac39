"""The header of a song that the general reader found, from the lines above each printing of it."""

import re
from collections.abc import Sequence

from grantha_carnatic.music.forms import form_named
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of
from grantha_extractor.headers.fields import name_in
from grantha_extractor.headers.header import note_fields, read_header, title_in
from grantha_extractor.headers.naming import opens_with, title_within, without_names
from grantha_extractor.headers.statements import Told, composer_in, told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.signs import serial_in
from grantha_extractor.sections.outline import aside_named
from grantha_extractor.songs.renderings import Rendering
from grantha_extractor.text.known import knows
from grantha_extractor.text.lines import Header, Line

_SURENESS = ("labelled", "known", "bare", "weak")
_OTHER_SPELLING = re.compile(r"(?P<title>[^()]+?)\s*\(\s*(?P<other>[^()]+?)\s*\)")
_HONORIFIC = re.compile(r"^(?:Sri|Shri|Sree|Saint|ಶ್ರೀ|శ్రీ|ஸ்ரீ|श्री|ശ്രീ)\.? (?=\S+ \S)")
_OF_A_TITLE = (sign.ECHOED, sign.LARGER, sign.BOLD, sign.FIRST, sign.NUMBER, sign.MENTION)
_ACCOUNTED_FOR = (
    sign.CAPTION,
    sign.SERIAL,
    sign.ASIDE,
    sign.ENGLISH,
    sign.NOTICE,
    sign.LINK,
    sign.RECURS,
    sign.SWARAS,
    sign.RHYTHM,
)


def header_of(renderings: Sequence[Rendering]) -> tuple[Header, list[Line]]:
    """The song's header, and the lines above its lyric that the header has no place for."""
    header = Header()
    unplaced = _read(renderings[0], header)
    for later in renderings[1:]:
        own = Header()
        _read(later, own)
        unplaced += [
            line for line in later.head if line.shows(sign.VERSE) and _says_something_new(line, later)
        ]
        for name in ("title", "composer", "ragas", "tala", "form", "language", "deity", "temple", "school"):
            setattr(header, name, getattr(header, name) or getattr(own, name))
        header.pace = header.pace.filled_from(own.pace)
        if own.title and script_of(own.title) != script_of(header.title or ""):
            header.alternate_title = header.alternate_title or own.title
    return header, unplaced


def _read(rendering: Rendering, header: Header) -> list[Line]:
    values: dict[str, str] = {}
    stating = [
        line
        for line in rendering.head
        if line.role == "header" or line.shows(sign.TITLE_AND_FIELD, sign.MENTION)
    ]
    stating = [line for line in stating if not _is_only_title(line, rendering)]
    for told in sorted(
        (told_in(line.text) for line in stating), key=lambda told: _SURENESS.index(told.sureness)
    ):
        values |= {
            field: value for field, value in told.values.items() if _is_better(field, value, values, told)
        }
    used = _take_title(rendering, header, values, stating)
    note_fields(values, header)
    header.composer = header.composer and _without_honorific(header.composer)
    below_tala = [line for line in stating if "tala" in told_in(line.text).values][-1:]
    rest = [line for line in rendering.head if line in below_tala or not (line in stating or line in used)]
    rest = [
        line
        for line in rest
        if not (line.role == "furniture" or line.marks or line.shows(*_ACCOUNTED_FOR)) or line in below_tala
    ]
    title, header.title = header.title, header.title or "-"  # what is left holds no title
    unplaced = [line for line in read_header(rest, header) if line in rest and line not in below_tala]
    header.title = title
    leads = [
        line._replace(text=told_in(line.text).lead)
        for line in stating
        if not line.shows(sign.FIRST, sign.MENTION, sign.ECHOED)
    ]
    return unplaced + [
        line for line in leads if line.text and not (is_english(line.text) or (title or "") in line.text)
    ]


def _says_something_new(line: Line, rendering: Rendering) -> bool:
    return (
        line.role != "header" and not line.shows(sign.ECHOED) and not opens_with(rendering.opening, line.text)
    )


def _is_better(field: str, value: str, values: dict[str, str], told: Told) -> bool:
    """Whether to take the value. The first for a field wins, but `Song: rAkA SaSi vadana` states no raga."""
    if field in ("raga", "tala") and "title" in told.values and not knows(field, name_in(value)):
        return False
    return not name_in(values.get(field, ""))


def _is_only_title(line: Line, rendering: Rendering) -> bool:
    """Whether a line like a field, such as `Kalyani`, is only the title of a lyric that opens with it."""
    may_be_name = line.shows(sign.BARE_NAME, sign.WEAK_FIELD, sign.MENTION)
    return may_be_name and opens_with(rendering.opening, line.text) == title_in(line.text, Header())


def _take_title(
    rendering: Rendering, header: Header, values: dict[str, str], stating: list[Line]
) -> list[Line]:
    """Sets the header's title, and returns the lines that are a title, the song's own or the book's."""
    opening = rendering.opening
    candidates = [
        line
        for line in rendering.head
        if line.shows(sign.ECHOED, sign.TITLE_AND_FIELD)
        or (line.role == "title" and (line.shows(sign.LARGER, sign.BOLD) or not line.shows(sign.OTHER_LABEL)))
    ]
    texts = [(values.get("title", "").strip(" ,;|–—-"), 99.0)]
    texts += [(told_in(line.text).lead if line in stating else line.text, line.size) for line in candidates]
    titles = []
    for text, size in texts:
        text = text[serial.end() :] if (serial := serial_in(text)) else text
        if named := composer_in(text):
            values["composer"], text = values.get("composer") or named[0], named[1]
        if script_of(text) and not aside_named(text):
            is_echo = opens_with(opening, text, anywhere=True) and not text.endswith(("...", "…"))
            titles.append((size == 99 or bool(is_echo), size, text))
    ranked = [text for *_, text in sorted(titles, key=lambda title: title[:2], reverse=True)]
    if (
        ranked
        and (both := _OTHER_SPELLING.fullmatch(ranked[0]))
        and script_of(both["title"]) != script_of(both["other"])
    ):
        ranked[:1] = both["title"], both["other"]
    for text in ranked:
        if (remark := _OTHER_SPELLING.fullmatch(text)) and knows("raga", remark["other"]):
            values["raga"] = values.get("raga") or remark["other"]
        header.form = header.form or form_named(text.partition(":")[0])
        title = title_in(without_names(title_within(text, opening), opening, values), header)
        if not header.title:
            header.title = title
        elif script_of(title) != script_of(header.title) and opens_with(header.title, title):
            header.alternate_title = header.alternate_title or title
    return [line for line in candidates if line.shows(*_OF_A_TITLE) or (header.title or "\n") in line.text]


def _without_honorific(name: str) -> str:
    bare = _HONORIFIC.sub("", name)
    return bare if knows("composer", bare) else name
