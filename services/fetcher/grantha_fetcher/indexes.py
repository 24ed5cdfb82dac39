"""What each site's index names. A reader takes the page, and gives each entry's link and what it says."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from lxml import etree
from parsel import Selector

from grantha_carnatic.names.reference import reference_with
from grantha_contracts.events.fetching import Listing
from grantha_contracts.identity import NameKind

_DASH = re.compile(r"\s+[-–—]\s*|\s*[-–—]\s+")
_SERIAL = re.compile(r"^\d{1,4}[.)]\s*")
_POST = re.compile(r"/\d{4}/\d\d/[^/]+\.html")
_LABEL = re.compile(
    r"(?:(?P<raga>r[aā]+gam?)|(?P<tala>t[aā]+lam?)|(?P<composer>composer))\b[\s:-]+", re.IGNORECASE
)
_KIND_OF_POST = re.compile(r"(?P<composer>.+) k(?:ri|r|ṛ)th?i", re.IGNORECASE)
_LONGEST = 200
_CONTENT = "//a[@href][not(ancestor::nav or ancestor::header or ancestor::footer or ancestor::aside)]"
_NOT_A_DOCUMENT = re.compile(r"\.(?:mp[34a]|wav|ram|m4a|wma|zip|css|js|gif|ico|svg|doc)$", re.IGNORECASE)
_RICHEST_FIRST = (".pdf", ".htm", ".html", ".docx")


class IndexLink(NamedTuple):
    link: str | None
    listing: Listing | None = None


def karnatik(page: Selector) -> Iterator[IndexLink]:
    """`<OPTION VALUE="c1373.shtml">title - raga - composer`, among the options of its menus."""
    for option in page.xpath("//option[@value] | //a[@href]"):
        link = option.attrib.get("value") or option.attrib.get("href", "")
        if re.search(r"(?:^|/)c\d+\.shtml$", link.strip()):
            parts = _DASH.split(_text(option))
            names = [" - ".join(parts[:-2]), *parts[-2:]] if len(parts) > 3 else parts
            yield IndexLink(link, _listing(**dict(zip(("title", "raga", "composer"), names, strict=False))))


def blog(page: Selector) -> Iterator[IndexLink]:
    """Lines of the post that read `title - raga` or `title-raga`, and perhaps more, linked or not."""
    for body in page.css("div.post-body"):
        for link, text in _lines(body.root):
            title, *rest = _parts(_SERIAL.sub("", text))
            listing = _listing(title=title, **_names_in(rest))
            if link and _POST.search(link):
                yield IndexLink(link, listing)
            elif (
                not link
                and listing
                and listing.title
                and listing.raga
                and len(text) < 120
                and listing.raga.count(" ") < 4
            ):
                yield IndexLink(None, listing)


def shivkumar(page: Selector) -> Iterator[IndexLink]:
    """An item links to one notation in several formats, and to recordings. One format is enough."""
    for item in page.xpath(
        "//li[not(.//li)] | //tr[not(.//tr or .//li)] | //p[not(ancestor::li or ancestor::tr)]"
    ):
        by_name: dict[str, list[PurePosixPath]] = {}
        links = {PurePosixPath(link): link for link in item.xpath(".//a/@href").getall()}
        for path in (path for path in links if path.suffix.lower() in (*_RICHEST_FIRST, ".doc")):
            by_name.setdefault(path.stem.lower(), []).append(path)
        notations = [paths for paths in by_name.values() if len(paths) > 1 or paths[0].suffix == ".pdf"]
        said = re.split(r"\[|\(?\s*\b(?:html|word|pdf)\b", _SERIAL.sub("", _text(item)), flags=re.IGNORECASE)[
            0
        ]
        title, *rest = re.split(r"\s*;\s*|,\s*(?=\w+:)", re.sub("[:;]", ";", said, count=1))
        for paths in notations:
            best = min(paths, key=lambda path: (*_RICHEST_FIRST, ".doc").index(path.suffix.lower()))
            yield IndexLink(
                links[best], _listing(title=title, **_names_in(rest)) if len(notations) == 1 else None
            )


def swathi_thirunal(page: Selector) -> Iterator[IndexLink]:
    links = [a for a in page.xpath(_CONTENT) if re.search(r"compositions?/[^/?#]", a.attrib["href"])]
    for anchor in links or page.xpath(_CONTENT):
        if "page=" not in anchor.attrib["href"] and "/page/" not in anchor.attrib["href"]:
            yield IndexLink(anchor.attrib["href"], _listing(title=_text(anchor)))


def any_site(page: Selector) -> Iterator[IndexLink]:
    """A link's text may be anything, so it is not taken for a title."""
    links = page.xpath(f"{_CONTENT}[not(@rel = 'next' or @rel = 'prev')]/@href").getall()
    return (IndexLink(link) for link in links if not _NOT_A_DOCUMENT.search(link))


def reader_for(source: str) -> Callable[[Selector], Iterator[IndexLink]]:
    known = {
        "karnatik.com": karnatik,
        "shivkumar.org": shivkumar,
        "swathithirunalfestival.org": swathi_thirunal,
    }
    return blog if source.endswith(".blogspot.com") else known.get(source, any_site)


def next_page(page: Selector) -> str | None:
    return page.xpath("//*[self::a or self::link][@rel = 'next']/@href").get()


def _lines(body: etree._Element) -> Iterator[tuple[str | None, str]]:
    """Each link ends a line, unless only its raga follows it."""
    link, text = None, ""
    for event, element in etree.iterwalk(body, events=("start", "end")):
        opens_link = event == "start" and element.tag == "a" and element.get("href")
        if element.tag in ("br", "p", "div", "li", "tr") or (opens_link and link not in (None, opens_link)):
            yield link, " ".join(text.split())
            link, text = None, ""
        link = str(opens_link) if opens_link else link
        text += (element.text if event == "start" else element.tail) or ""
    yield link, " ".join(text.split())


def _parts(text: str) -> list[str]:
    """The title first. It may have dashes of its own, and follow `Dikshitar Kriti`."""
    parts = _DASH.split(text) if _DASH.search(text) else text.split("-")
    heading = _KIND_OF_POST.fullmatch(parts[0]) if len(parts) > 2 else None
    parts, named = parts[bool(heading) :], [f"Composer: {heading['composer']}"] if heading else []
    while len(parts) > 2 and _kind_of(parts[-1]) in ("tala", "composer"):
        named.insert(0, parts.pop())
    return ["-".join(parts[:-1]), parts[-1], *named] if len(parts) > 1 else [*parts, *named]


def _names_in(parts: list[str]) -> dict[str, str]:
    """By its label, or as a known tala or composer. Else the first is the raga."""
    names: dict[str, str] = {}
    for at, part in enumerate(map(str.strip, parts)):
        if kind := (_kind_of(part) if at or _LABEL.match(part) else "raga"):
            names.setdefault(kind, _LABEL.sub("", part, count=1))
    return names


def _kind_of(part: str) -> str | None:
    if label := _LABEL.match(part):
        return label.lastgroup
    kinds: tuple[NameKind, ...] = ("tala", "composer")
    return next((kind for kind in kinds if reference_with().resolve(kind, part).entity), None)


def _text(element: Selector) -> str:
    return " ".join(element.xpath("string()").get("").split())


def _listing(**said: str) -> Listing | None:
    names = {field: name.strip()[:_LONGEST] for field, name in said.items() if any(map(str.isalpha, name))}
    return Listing(by="index", **names) if names else None
