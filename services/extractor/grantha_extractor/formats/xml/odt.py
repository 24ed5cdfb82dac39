"""OpenDocument text, as LibreOffice saves it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any

import odfdo

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.notes import Notes
from grantha_extractor.formats.text import lines_of_paragraphs
from grantha_extractor.formats.xml.tree import text_in, tree_of
from grantha_extractor.text.lines import Line, Passage, Reader, raised

READER = Reader("odt", "1", "DOCX", 0.8, "MEDIUM")

_UNSEEN = ("tracked-changes", "annotation", "ruby-text", "note", "desc", "title")
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_INDIC = re.compile("[\u0900-\u0dff]")
_POINTS = re.compile(r"([0-9]{1,3}(?:\.[0-9]+)?)pt")
Format = dict[str, str]


def read_odt(data: bytes) -> list[Passage]:
    try:
        document: Any = odfdo.Document(BytesIO(data))
        parts = [document.container.get_part(name).decode() for name in ("styles.xml", "content.xml")]
    except Exception as error:  # odfdo lets through whatever its parsers raise
        raise Unreadable(f"the OpenDocument file is truncated or damaged ({error})") from error
    text = _Text(*map(tree_of, parts))
    return text.notes.passages(lines_of_paragraphs(text.paragraphs()), READER)


class _Text:
    def __init__(self, styles: Any, content: Any) -> None:
        self.notes, self._content, self._items = Notes(), content, Counter[Any]()
        every = (each for part in (styles, content) for each in part.iter("style", "list-style"))
        self._styles = {each.get("name"): each for each in every}
        self._format = cache(self._inherited)

    def paragraphs(self) -> Iterator[Line]:
        for paragraph in self._content.xpath("body//*[self::p or self::h]"):
            if next(paragraph.iterancestors(*_UNSEEN), None) is not None:
                continue
            runs = list(self._runs(paragraph, {}))
            shown = [(form, "-complex" * bool(_INDIC.search(text))) for text, form in runs if text.strip()]
            size, weight, slant = (
                [form.get(name + script) or form.get(name, "") for form, script in shown]
                for name in ("font-size", "font-weight", "font-style")
            )
            sizes = [float(found[1]) for found in map(_POINTS.fullmatch, size) if found]
            name = self._format(paragraph.get("style-name")).get("name")
            yield Line(
                (self._number(paragraph) if shown else "") + "".join(text for text, _ in runs),
                size=max(sizes, default=16 if paragraph.tag == "h" else 12),
                bold={*weight} == {"bold"},
                markup=(*filter(None, [name]), *["italic"] * ({*slant} == {"italic"})),
            )

    def _runs(self, element: Any, around: Format) -> Iterator[tuple[str, Format]]:
        form = around | self._format(element.get("style-name"))
        if form.get("display") == "none":
            return
        yield _shown(element.text, form), form
        for child in element:
            if child.tag == "note":
                yield self.notes.mark(" ".join(map(text_in, child.iterfind("note-body/*")))), form
            elif child.tag in _SPACES:
                yield _SPACES[child.tag], form
            elif child.tag not in (*_UNSEEN, "p", "h", "binary-data"):
                yield from self._runs(child, form)
            yield _shown(child.tail, form), form

    def _inherited(self, name: str | None, depth: int = 0) -> Format:
        """`name` is the nearest style that a person named: the automatic ones are `P1`, `P2` and so on."""
        if (style := self._styles.get(name)) is None or depth > 20:
            return {}
        own = {key: value for each in style.iterfind("text-properties") for key, value in each.items()}
        if style.getparent().tag != "automatic-styles":
            own["name"] = style.get("display-name") or name
        return self._inherited(style.get("parent-style-name"), depth + 1) | own

    def _number(self, paragraph: Any) -> str:
        item = paragraph.getparent()
        if item.tag != "list-item" or paragraph.getprevious() is not None:
            return ""
        lists = list(item.iterancestors("list")) or [item]
        style = self._styles.get(lists[-1].get("style-name"))
        if style is None or style.find(f"list-level-style-number[@level='{len(lists)}']") is None:
            return ""
        goes_on = lists[0].get("continue-numbering") == "true" or lists[0].get("continue-list")
        key = style, len(lists)
        is_first = item.getprevious() is None and not goes_on
        self._items[key] = 1 if is_first else self._items[key] + 1
        return f"{self._items[key]}. "


def _shown(text: str | None, form: Format) -> str:
    text = (text or "").replace("\n", " ")
    return raised(text) if re.match("super|[1-9]", form.get("text-position", "")) else text
