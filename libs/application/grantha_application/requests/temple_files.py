"""Temples to add to the table: from a curator's CSV, or from a saved templenet.com page."""

import re
from collections.abc import Iterator, Sequence

from parsel import Selector
from pydantic import ValidationError
from w3lib.encoding import html_to_unicode

from grantha_carnatic.names.naming import BadName, checked, known
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.names.tables import listed
from grantha_carnatic.text.keys import match_key
from grantha_contracts.composition import Coordinates
from grantha_contracts.lore import Temple
from grantha_tables.spreadsheet import NotATable, TableRow, read_csv, refuse_large

_HEADINGS = {
    "name": "name temple templename",
    "place": "place location town locality",
    "deities": "deity deities",
    "names": "names aliases othernames",
    "sung_as": "sungas",
    "murtis": "murtis",
    "groups": "group groups",
    "latitude": "latitude lat",
    "longitude": "longitude lon lng long",
}
_COLUMNS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_PARTS = re.compile(r"\b(Description|Legends?|The Temple|Festivals?)\s*:")
_SHRINE_OF = {"shivastalam": "shiva", "shiva sthalam": "shiva", "divya desam": "vishnu"}
_LONGEST_NOTES = 100_000


class TempleFile:
    """A temple that the table has already gains what the file adds, and keeps the rest."""

    def __init__(self, temples: Sequence[Temple], reference: Reference) -> None:
        self._temples, self._reference = {temple.id: temple for temple in temples}, reference
        self.added: dict[str, Temple] = {}
        self.refusals: list[str] = []

    def read(self, data: bytes) -> None:
        """Raises NotATable, with the cause."""
        refuse_large(data)
        if re.search(rb"(?i)<(?:html|body|p)\b", data[:4096]):
            return self._add(self._from_page(html_to_unicode(None, data)[1]))
        for row in read_csv(data, _COLUMNS, "name")[1]:
            try:
                if row.stray:
                    raise BadName("it has more cells than the header")
                self._add(self._from_row(row))
            except BadName as why:
                self.refusals.append(f"row {row.line}: {why}")
        return None

    def _from_row(self, row: TableRow) -> Temple:
        cells = row.cells
        point = {axis: cells[axis].replace(",", ".") for axis in ("latitude", "longitude") if axis in cells}
        try:
            coordinates = Coordinates.model_validate(point) if point else None
        except ValidationError:
            raise BadName("give both latitude and longitude, in decimal degrees") from None
        lists = {name: _listed(row, name) for name in ("names", "sung_as", "murtis", "groups")}
        deities = [known(self._reference, "deity", name).id for name in _listed(row, "deities")]
        named = {"name": checked(cells.get("name", "")), "place": cells.get("place")}
        return Temple.model_validate(
            {"id": "", "deity_ids": deities, "coordinates": coordinates} | named | lists
        )

    def _from_page(self, markup: str) -> Temple:
        page = Selector(markup)
        text = " ".join(
            " ".join(page.xpath("//body//text()[not(parent::script or parent::style)]").getall()).split()
        )
        _, *parts = _PARTS.split(text)
        if sum(map(len, parts)) > _LONGEST_NOTES:
            raise NotATable(f"its notes on the temple have more than {_LONGEST_NOTES:,} characters")
        notes: dict[str, str] = {}
        for heading, prose in zip(parts[::2], parts[1::2], strict=True):
            notes[heading] = f"{notes.get(heading, '')} {prose.strip()}".strip()
        titles = page.xpath("normalize-space((//h1 | //h2)[1])").get() or page.xpath(
            "normalize-space(//title)"
        ).get("")
        pieces = re.split(r"\s[-–|]\s|:", titles)
        title = next((each for each in pieces if each.strip() and "templenet" not in each.lower()), "")
        if not (title and notes):
            raise NotATable("it is a page, but has no title with `Description:` or `The Temple:` under it")
        name, *place = (part.strip() for part in re.split(r"\s+(?:at|in|near)\s+|,", title, maxsplit=1))
        try:
            checked(name)
        except BadName as why:
            raise NotATable(f"its title {why}") from None
        deities = tuple(self._deities(name, notes.get("Description", "")))[:1]
        return Temple(id="", name=name, place=next(iter(place), name), deity_ids=deities, notes=notes)

    def _deities(self, name: str, description: str) -> Iterator[str]:
        dedicated = re.findall(
            r"(?:dedicated to|enshrin\w+|shrine (?:to|of)) (?:Lord |Goddess |Sri )?(\w+)", description
        )
        for word in (*name.split(), *dedicated):
            if (found := self._reference.resolve("deity", word)).entity and found.confidence == "HIGH":
                yield found.entity.id
        yield from (deity for words, deity in _SHRINE_OF.items() if words in description.lower())

    def _add(self, temple: Temple) -> None:
        here = [each for each in self._temples.values() if temple.place and _is_at(each, temple.place)]
        among = here if temple.place else self._temples.values()
        same = [each for each in among if _key(temple.name) in map(_key, (each.name, *each.names))]
        if len(same) == 1:
            lists = ("deity_ids", "names", "sung_as", "murtis", "groups")
            [old] = same
            more = {name: tuple(dict.fromkeys(getattr(old, name) + getattr(temple, name))) for name in lists}
            temple = old.but(
                **more, notes=old.notes | temple.notes, coordinates=temple.coordinates or old.coordinates
            )
        else:
            near = next((each.coordinates.but(guessed=True) for each in here if each.coordinates), None)
            own = "-".join(filter(None, map(_key, (temple.place or "", temple.name))))
            temple = temple.but(id=own, coordinates=temple.coordinates or near)
        if temple != self._temples.get(temple.id):
            self._temples[temple.id] = self.added[temple.id] = temple


def _listed(row: TableRow, column: str) -> tuple[str, ...]:
    return listed(";".join(row.every(column)).replace("\n", ";"))


def _is_at(temple: Temple, place: str) -> bool:
    return _key(place) in map(_key, (temple.place or "", *temple.names))


def _key(name: str) -> str:
    return match_key(re.sub(r"(?i)\b(?:the|sri|temple|kovil|koil)\b", "", name))
