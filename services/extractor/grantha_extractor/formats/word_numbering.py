"""The numbers that Word prints before the paragraphs of a list, which are not in their text."""

from collections import Counter
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsmap
from lxml import etree

_LEVEL = "w:abstractNum[@w:abstractNumId = ../w:num[@w:numId = $a]/w:abstractNumId/@w:val]/w:lvl[@w:ilvl=$b]"
_UNNUMBERED = ("bullet", "none", "")


class Numbering:
    def __init__(self, word: Any) -> None:
        parts = [
            each.target_part
            for each in word.part.rels.values()
            if each.reltype == RELATIONSHIP_TYPE.NUMBERING
        ]
        self._lists = parts[0].element if parts else None
        self._styles = word.styles.element
        self._counts = Counter[tuple[str, str]]()

    def next_of(self, paragraph: Any) -> str:
        """The paragraph's number, such as `3. `, if it has one. `c.` and `iii.` become `3. ` too."""
        own = _value(paragraph, "w:pPr/w:numPr/w:numId")
        name = own or (
            paragraph.style
            and _value(self._styles, "w:style[@w:styleId = $a]/w:pPr/w:numPr/w:numId", paragraph.style)
        )
        if not name or self._lists is None:
            return ""
        level = _value(paragraph, "w:pPr/w:numPr/w:ilvl") or "0"
        if _value(self._lists, f"{_LEVEL}/w:numFmt", name, level) in _UNNUMBERED:
            return ""
        restart = _value(
            self._lists, "w:num[@w:numId = $a]/w:lvlOverride[@w:ilvl = $b]/w:startOverride", name, level
        )
        start = restart or _value(self._lists, f"{_LEVEL}/w:start", name, level)
        first = int(start) if start.isdecimal() and len(start) < 6 else 1
        self._counts[name, level] += 1
        return f"{first + self._counts[name, level] - 1}. "


def _value(element: Any, path: str, a: str = "", b: str = "") -> str:
    return str(etree.XPath(f"string({path}/@w:val)", namespaces={"w": nsmap["w"]})(element, a=a, b=b))
