"""The three Vaibhavam blogs, which one author lays out alike: a post gives a krithi in six scripts."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from parsel import Selector

from grantha_carnatic.music.forms import form_named
from grantha_carnatic.text.language import language_named
from grantha_contracts.record import Meaning
from grantha_extractor.formats.html.page import lines_in, remove, text_at
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.headers.header import note_fields
from grantha_extractor.roles.signs import label_of
from grantha_extractor.text.lines import Header, Line, Passage, Reader

READER = Reader("vaibhavam-blog", "2", "HTML", 0.8, "MEDIUM")

_POST_TITLE = re.compile(r"(?P<composer>[\w ]+?) (?P<form>K(?:ri|R)th?i) ?[–-] ?(?P<rest>.+)")
_LANGUAGE = re.compile(r"Transliteration\W+(\w+)")
_ALPHABET = re.compile(r"Transliteration.*|\(.*\)[\s–-]*|[\W_]*|(?:\S{1,3} )+(?:\S{1,3}|\(.*\))")
_INTRODUCTION = re.compile(
    r"In (?:the|this) (?P<form>[^‘'\"“]{0,40})[‘'\"“](?P<title>.+?)[’'\"”](?P<rest>\W.*)"
)
_TITLE_AND_RAGA = re.compile(r"(?P<title>.+?)\s*[–-]\s*(?P<raga>[^–-]+)")
_SCRIPTS = frozenset(["Devanagari", "Tamil", "Telugu", "Kannada", "Malayalam"])
_PRONUNCIATION = re.compile(r".*(?: [–-] ?[^ ]|\.\.).*")
_FURNITURE = ("Updated on", "Back to ", "Meaning of Kriti")


def read(page: Selector) -> list[Passage]:
    return [_post(body) for body in page.xpath("//div[contains(@class, 'post-body')]")]


def _post(body: Selector) -> Passage:
    remove(body, ".//a[starts-with(@href, '#')]")
    lines = lines_in(body)
    language = _LANGUAGE.match(lines[0].text) if lines else None
    passage = Passage(READER, (), Header(language=language_named(language[1]) if language else None))
    lines = list(_without_charts(list(dropwhile(lambda line: _ALPHABET.fullmatch(line.text), lines))))
    passage.lines = _after_introduction(lines, passage)
    _read_post_title(text_at(body, "preceding-sibling::h3[1]"), passage)
    return passage


def _without_charts(lines: list[Line]) -> Iterator[Line]:
    """Leaves out navigation, and the pronunciation chart that may follow a script's name such as `Tamil`."""
    in_chart = False
    for line in lines:
        text = line.text
        in_chart = in_chart and bool(_PRONUNCIATION.fullmatch(text)) and not label_of(text)
        if not (in_chart or text == "Back" or text.startswith(_FURNITURE)):
            yield line
        in_chart = in_chart or text in _SCRIPTS


def _after_introduction(lines: list[Line], passage: Passage) -> list[Line]:
    """Reads `title-raga`, and the sentence `In the kRti ‘…’ – rAga … (tALa …), …` that follows it."""
    header = passage.header
    rest = []
    named = None
    for at, line in enumerate(lines[:4]):
        if label_of(line.text):
            break
        if told := _INTRODUCTION.fullmatch(line.text):
            note_fields(stated_in(told["rest"], loosely=True).values, header)
            header.form = form_named(told["form"])
            header.title = header.title or told["title"]
            passage.meanings = [Meaning(text=line.text, language="en")]
        elif at == 0 and not stated_in(line.text).values and (named := _TITLE_AND_RAGA.fullmatch(line.text)):
            header.title = named["title"]
        else:
            rest.append(line)
    else:
        at = 4
    if named and not any("raga" in stated_in(line.text).values for line in rest):
        note_fields({"raga": named["raga"]}, header)
    return rest + lines[at:]


def _read_post_title(text: str, passage: Passage) -> None:
    """Reads the casual spellings in a title such as `Syama Sastry Kriti - Rave Himagiri - Todi Raga`."""
    if told := _POST_TITLE.fullmatch(text):
        header = passage.header
        title, values = stated_in(told["rest"], loosely=True)
        header.composer, header.alternate_title = told["composer"], title or None
        passage.fallback = {"title": title, "form": told["form"], **values}
