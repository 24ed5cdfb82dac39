"""TEI: its divisions, line groups, notes and apparatus, and the names in its header."""

from typing import Any

from lxml import etree

from grantha_carnatic.music.labels import heading_of
from grantha_extractor.formats.data_sets import stated_lines
from grantha_extractor.formats.notes import Notes
from grantha_extractor.formats.xml.tree import lines_under, recast, replace, text_in
from grantha_extractor.text.lines import Line, Passage, Reader
from grantha_tables.song_columns import NAMES, field_of, is_section
from grantha_tables.song_records import song_in

READER = Reader("tei", "1", "TEXT", 0.8, "MEDIUM")

_TAGS = {
    **dict.fromkeys("lg p ab sp list trailer closer opener epigraph argument titlePage table".split(), "p"),
    **dict.fromkeys("l item row label speaker stage byline docAuthor titlePart dateline".split(), "div"),
    **dict.fromkeys(("div", "div1", "div2", "div3", "div4", "front", "body", "back"), "section"),
    "lb": "br",
}
_UNPRINTED = (
    ".//fw | .//del | .//surplus | .//figDesc | .//index | .//choice[corr or reg or expan]/*[self::sic or "
    "self::orig or self::abbr] | .//*[@subtype='generated']"
)
_CAPTIONS = {"meaning": "Meaning", "translation": "Meaning", "commentary": "Notes", "notation": "Notation"}


def read_tei(root: Any) -> list[Passage]:
    """Each text of a corpus is read apart, under its own header."""
    texts = root.xpath(
        "descendant-or-self::*[not(self::teiCorpus and TEI)][teiHeader]/text | /*[not(teiHeader)]"
    )
    return [passage for text in texts or [root] for passage in _read(text)]


def _read(text: Any) -> list[Passage]:
    notes = Notes()
    for element in text.xpath(_UNPRINTED):
        replace(element)
    for element in reversed(text.xpath(".//app | .//note")):
        _take_out(element, notes)
    for element in list(text.iterdescendants("*")):
        _as_html(element)
    lines = lines_under(text)
    stated = _stated(text)
    found = notes.passages([*(it for it in stated if not it.text.startswith("title:")), *lines], READER)
    if len(found) == 1:  # otherwise the header's title is the book's
        found = notes.passages([*stated, *lines], READER)
    author = next((it.text.partition(": ")[2] for it in stated if it.text.startswith("composer:")), None)
    for passage in found:
        if author and not passage.header.composer:
            passage.header.composer, passage.inferred = author, {"composer": "document"}
    return found


def _stated(text: Any) -> list[Line]:
    terms = text.xpath(
        "../teiHeader//keywords//term[@type] | ../teiHeader//titleStmt/*[self::title or self::author]"
    )
    fields: dict[str, list[str]] = {}
    for each in terms:
        fields.setdefault(each.get("type") if each.tag == "term" else each.tag, []).append(text_in(each))
    return stated_lines(song_in("", fields, {}))


def _take_out(element: Any, notes: Notes) -> None:
    """An apparatus entry leaves its lemma in the line. It and a note become variant readings."""
    field = field_of(element.get("type", ""))
    if element.tag == "note" and field in NAMES:
        element.tag = "label"
    elif element.tag == "note":
        replace(element, notes.mark(text_in(element)))
    else:
        lemma, *others = [*element.findall(".//lem")[:1], *element.iter("rdg")] or [element]
        is_apart = any(map(element.get, ("loc", "from"))) or element.getparent().tag == "listApp"
        marks = "".join(notes.mark(text_in(each), text_in(lemma)) for each in others)
        element[:], element.text = [] if is_apart or lemma is element else [lemma], None
        lemma.tail = lemma.tail if lemma is element else None
        element.tail = marks + (element.tail or "")


def _as_html(element: Any) -> None:
    name, kind = element.tag, element.get("type", "")
    tag, field = _TAGS.get(name, "span"), field_of(kind)
    if name == "head":
        is_heading = heading_of(text_in(element))
        tag = "h5" if is_heading else f"h{min(4, 1 + len(list(element.iterancestors('section'))))}"
    elif name == "lb" and element.get("break") == "no":
        tag, element.tail = "span", (element.tail or "").lstrip()
        _strip_before(element)
    elif name in ("cell", "caesura", "space", "gap"):
        element.tail = (" … " if name == "gap" else " ") + (element.tail or "")
    elif name == "seg" and element.getparent().tag == "p" and not (element.tail or "").strip():
        tag = "div" if not (element.getparent().text or "").strip() else tag
    elif name == "hi" and "bold" in element.get("rend", ""):
        tag = "b"
    elif name in ("choice", "subst"):
        element.text = None
        for child in element:
            child.tail = None
    if field in NAMES and name != "head" and not len(element) and tag != "span":
        element.text = f"{field}: {element.text or ''}"
    elif tag in ("p", "section") and element.find("head") is None and element.find("label") is None:
        _caption(element, field if is_section(field) else _CAPTIONS.get(kind, "Lyrics" * (kind == "lyric")))
    recast(element, tag, name, kind)


def _caption(element: Any, text: str | None) -> None:
    """Prints the type of a division that has no head, such as `pallavi`."""
    if text:
        caption = etree.Element("label")
        caption.text, caption.tail, element.text = text, element.text, None
        recast(caption, "div", "type")
        element.insert(0, caption)


def _strip_before(element: Any) -> None:
    if (previous := element.getprevious()) is not None:
        previous.tail = (previous.tail or "").rstrip()
    else:
        element.getparent().text = (element.getparent().text or "").rstrip()
