"""XML as a tree of plain names, which each format recasts as a web page to get its lines."""

import re
from html import unescape
from typing import Any

from lxml import etree
from parsel import Selector

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.html.page import lines_in
from grantha_extractor.text.lines import Line

_NAMED_CHARACTER = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[a-zA-Z]{2,30};")


def tree_of(text: str) -> Any:
    """Names lose their namespaces. Nothing outside the text is read, and HTML's entities are known."""
    parser = etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    text = _NAMED_CHARACTER.sub(lambda name: unescape(name[0]), text.lstrip())
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"it is not well-formed XML: {error.msg}") from None
    for element in root.iter("*"):
        element.tag = etree.QName(element).localname
        for name in (name for name in element.keys() if name[0] == "{"):  # noqa: SIM118 - it is no dict
            element.set(etree.QName(name).localname, element.attrib.pop(name))
    return root


def text_in(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())


def replace(element: Any, text: str = "") -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text


def recast(element: Any, tag: str, *names: str | None) -> None:
    """Makes it an HTML element. `names` become its lines' markup."""
    element.attrib.clear()
    element.tag = tag
    element.set("class", " ".join("-".join(name.split()) for name in names if name))


def lines_under(element: Any) -> list[Line]:
    return lines_in(Selector(root=element, type="html"))
