"""Reads a page of an unknown site: its main content, without menus, sidebars and comments."""

import re
from collections.abc import Sequence

from parsel import Selector

from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.text.scripts import romanised
from grantha_extractor.formats.html.page import KEEPS_LINES, lines_in, remove, text_at
from grantha_extractor.formats.html.tables import join_short_cells
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.roles.signs import serial_in
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.lines import Line, Passage, Reader

READER = Reader("html", "3", "HTML", 0.8, "MEDIUM")

_FURNITURE = (
    "//nav | //aside | //footer | //dialog | //*[@role='navigation' or @role='contentinfo']"
    " | //header[not(ancestor::article or ancestor::main)][.//a or .//nav][not(.//h1[not(a)])]"
)
_FURNITURE_NAME = re.compile(
    r"(?:\w+[_-])?(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|comments?|cookies?|share|sharing"
    r"|social|related|pager|pagination|ads?|advert\w*)(?:[_-]\w+)?",
    re.IGNORECASE,
)
_COMMENTS = {"comments", "comments-area", "comment-list"}
_CONTENT = ("div.post-body", "div.entry-content", "main", "[role=main]", "article")
_TITLE_TAIL = re.compile(r"\s+[|–—-]\s.*|\s+lyrics\b.*", re.IGNORECASE)


def read(page: Selector) -> list[Passage]:
    _keep_styled_lines(page)
    join_short_cells(page)
    found = passages(_main_content(page), READER)
    if len(found) == 1 and not found[0].header.title:
        found[0].fallback |= {"title": name} if (name := _name_of(page)) and not serial_in(name) else {}
    return found


def _keep_styled_lines(page: Selector) -> None:
    """A style sheet can make a class keep its line ends, as `.lyric { white-space: pre-line }` does."""
    rules = (rule.rpartition("{") for rule in "".join(page.xpath("//style/text()").getall()).split("}"))
    chosen = " ,".join(selectors for selectors, _, style in rules if KEEPS_LINES.search(style))
    if names := set(re.findall(r"[.#]([\w-]+)\s*+,", f"{chosen},")):
        for element in page.root.iterfind(".//*"):
            if names.intersection([element.get("id"), *element.get("class", "").split()]):
                element.set("style", f"{element.get('style', '')};white-space:pre")


def _main_content(page: Selector) -> list[Line]:
    remove(page, f"//script | //style | {_FURNITURE}")
    size = len(text_at(page, "//body"))
    for element in page.xpath("//body//*[@class or @id]"):
        names = f"{element.root.get('class', '')} {element.root.get('id', '')}".lower()
        # A wrapper of the content may have such a name too: `has-sidebar`.
        is_furniture = any(map(_FURNITURE_NAME.fullmatch, names.split()))
        if is_furniture and (_COMMENTS & {*names.split()} or not _holds_lyric(element, size)):
            element.root.clear(keep_tail=True)
    regions = ([line for part in page.css(css) for line in lines_in(part)] for css in _CONTENT)
    return next(filter(_is_whole, regions), None) or lines_in(page)


def _name_of(page: Selector) -> str:
    heading = text_at(page, "(//*[contains(@class, 'entry-title') or contains(@class, 'post-title')])")
    return _TITLE_TAIL.sub("", heading or text_at(page, "//h1") or text_at(page, "//title"))


def _holds_lyric(element: Selector, page_size: int) -> bool:
    text = element.root.xpath("normalize-space()")
    return len(text) > page_size / 2 or ("allavi" in text and "raga" in romanised(text).replace("aa", "a"))


def _has_pallavi(lines: Sequence[Line]) -> bool:
    return any(
        (heading := heading_of(line.text)) and heading.kind == "PALLAVI" and heading.style != "run-on"
        for line in lines
    )


def _is_whole(lines: Sequence[Line]) -> bool:
    return _has_pallavi(lines) and any("raga" in stated_in(line.text, loosely=True).values for line in lines)
