"""A web page as the lines that a browser would show."""

import re
from collections import Counter
from typing import Any

import turbohtml
from lxml import etree
from parsel import Selector

from grantha_extractor.text.lines import Line, raised

_NOT_IN_XML = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f]")
_UNSEEN = frozenset(
    "head title script style template select button svg iframe noscript textarea object rt rp del audio "
    "video canvas".split()
)
_PARAGRAPHS = frozenset(
    "p hr pre blockquote table ul ol dl section article details figure h1 h2 h3 h4 h5 h6".split()
)
_ROWS = frozenset(
    "div li tr td th dt dd center caption address header footer main summary "
    "aside nav form fieldset legend figcaption".split()
)
_SIZES = {"h1": 24, "h2": 18, "h3": 14, "h4": 12, "h5": 11, "h6": 10}
_BOLD = frozenset({"b", "strong", "th", *_SIZES})
_TELLING = frozenset(
    "i em u small big center blockquote pre code li dt dd details summary caption th h4 h5 h6".split()
)
_HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|sr-only|visually-?hidden|screen-reader-text", re.IGNORECASE
)
KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)|whitespace-pre")
_INNERMOST = 5
_SEPARATORS = " |•·»«<>,/-–—[]()←→"


def parse(markup: str) -> Selector:
    """The tree that a browser builds, by the rules of HTML5."""
    tree: Any = turbohtml.parse(_NOT_IN_XML.sub("\x7f", markup), positions=False).root
    data = tree.serialize(turbohtml.Html(xml=True)).replace(' xmlns="', ' data-xmlns="').encode()
    parser = etree.XMLParser(recover=True, huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):  # XML has no tag such as `<a@b.in>`
        root = etree.HTML(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True))
    return Selector(root=root, type="html")


def remove(page: Selector, xpath: str) -> None:
    for unwanted in page.xpath(xpath):
        unwanted.root.clear(keep_tail=True)


def text_at(page: Selector, xpath: str) -> str:
    return page.xpath(f"normalize-space({xpath})").get("")


def lines_in(element: Selector) -> list[Line]:
    return _Typesetter().lines(element.root)


class _Typesetter:
    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._text = self._number = ""
        self._after_gap = self._after_rule = False
        self._size = 0
        self._bold = 0
        self._has_plain = False
        self._blanks = 0
        self._links = self._raised = 0
        self._items = Counter[Any]()
        self._has_unlinked = False
        self._open: list[tuple[str, ...]] = [()]
        """The markup of the text inside each element that is open."""
        self._markup: tuple[str, ...] | None = None

    def lines(self, root: Any) -> list[Line]:
        walk: Any = etree.iterwalk(root, events=("start", "end"))
        preformatted, skipped = [False], None
        for event, element in walk:
            tag = element.tag
            if tag == "br":
                if event == "start":
                    self._end_line(blank_is_gap=True)
                    continue
                text = element.tail
            elif event == "end":
                if element is not skipped:
                    self._edge(element, -1)
                    preformatted.pop()
                text = element.tail if element is not root else None
            elif tag in _UNSEEN or _is_hidden(element):
                walk.skip_subtree()
                skipped = element
                continue
            else:
                self._edge(element, 1)
                preformatted.append(preformatted[-1] or tag == "pre" or _has(element, KEEPS_LINES))
                text = element.text
            text = raised(text) if text and self._raised else text
            if text and preformatted[-1]:
                self._add_preformatted(text)
            elif text:
                self._add(text)
        self._end_line()
        return self._lines

    def _edge(self, element: Any, step: int) -> None:
        tag = element.tag
        if step < 0:
            self._open.pop()
        else:
            self._open.append(
                (*self._open[-1], *own)[-_INNERMOST:] if (own := _markup_of(element)) else self._open[-1]
            )
        if tag in _PARAGRAPHS:
            self._blanks += 2 * (
                step < 0 and self._after_gap and tag == "p" and not self._text.strip() and not len(element)
            )
            self._end_line()
            self._after_gap = True
            self._after_rule = self._after_rule or tag == "hr"
            self._size = _SIZES.get(tag, 0) if step > 0 else 0
        elif tag in _ROWS:
            self._end_line()
            if tag == "li" and step > 0 and (number := self._number_of(element)):
                self._number = f"{number}. "
        elif tag == "a" and element.get("href"):
            self._links += step
        elif tag == "sup":
            self._raised += step
        if tag in _BOLD:
            self._bold += step

    def _number_of(self, item: Any) -> int | None:
        """The number that a browser prints before this item, or None if its list is not numbered."""
        parent = item.getparent()
        if parent.tag != "ol":
            return None
        start = parent.get("start", "1")
        self._items[parent] += 1
        return (int(start) if start.isdecimal() and len(start) < 6 else 1) + self._items[parent] - 1

    def _add(self, text: str) -> None:
        self._text += text
        if self._markup is not self._open[-1] and not text.isspace() and text:
            now = self._open[-1]
            self._markup = now if self._markup is None else tuple(it for it in self._markup if it in now)
        self._has_plain = self._has_plain or not (self._bold or text.isspace())
        self._has_unlinked = self._has_unlinked or (not self._links and bool(text.strip().strip(_SEPARATORS)))

    def _add_preformatted(self, text: str) -> None:
        first, *others = text.split("\n")
        self._add(first)
        for row in others:
            self._end_line(blank_is_gap=True)
            self._add(row)

    def _end_line(self, *, blank_is_gap: bool = False) -> None:
        if text := " ".join(self._text.split()):
            style = self._size, not self._has_plain, self._after_gap, self._after_rule, self._blanks > 1
            self._lines.append(
                Line(self._number + text, None, *style, not self._has_unlinked, markup=self._markup or ())
            )
            self._after_gap = self._after_rule = False
            self._number, self._blanks = "", 0
        elif blank_is_gap:
            self._after_gap = True
            self._blanks += 1
        self._text, self._has_plain, self._has_unlinked, self._markup = "", False, False, None


def _markup_of(element: Any) -> list[str]:
    """Such as `p.meaning`, `i` or `font[color=red]`."""
    tag = element.tag
    names = [tag] if tag in _TELLING else []
    for name, value in element.items():
        if name == "class":
            names += [f"{tag}.{each}" for each in value.split()[:3]]
        elif name in ("color", "lang", "align", "style") and len(value) < 60:
            names.append(f"{tag}[{name}={value}]")
    return names


def _is_hidden(element: Any) -> bool:
    """Whether a hidden element is left out. One of several lines is kept: it may be a tab with the lyric."""
    is_unshown = element.get("hidden") is not None or _has(element, _HIDDEN)
    return is_unshown and element.find(".//br") is None and len(element.findall(".//p")) < 2


def _has(element: Any, look: re.Pattern[str]) -> bool:
    return any(look.search(value) for name, value in element.items() if name in ("style", "class"))
