"""A curator's table of names, as the definitions that it adds to the reference."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from grantha_carnatic.names.keys import name_key
from grantha_carnatic.names.naming import BadName, candidates, checked, known
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.names.tables import Definition
from grantha_contracts.identity import Entity, NameKind
from grantha_tables.spreadsheet import NotATable, TableRow, read_table

_KINDS: dict[str, NameKind] = {kind: kind for kind in get_args(NameKind)}
_KINDS |= {"ragam": "raga", "raganame": "raga", "talam": "tala"}
_COLUMNS = {
    **dict.fromkeys(["name", *(heading for heading in _KINDS if heading != "composer")], "name"),
    **dict.fromkeys(["kind", "type"], "kind"),
    **dict.fromkeys(["mela", "melam", "melakarta", "melano", "melanumber"], "mela"),
    **dict.fromkeys(["aliases", "alias", "alternatenames", "othernames"], "aliases"),
    **dict.fromkeys(["parent", "parentid"], "parent"),
    "composer": "composer",
}
_BLANK = {"-", "na", "n/a", "#n/a", "null", "none", "nan"}


@dataclass
class Additions:
    """A file only adds. It never changes what a name already means."""

    reference: Reference
    definitions: list[Definition] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    _added: dict[tuple[NameKind, str, str | None], Entity] = field(default_factory=dict)

    def read(self, path: Path, kind: NameKind | None) -> None:
        headings, rows = read_table(path, _COLUMNS, "name")
        named = [heading for heading in headings if _COLUMNS.get(heading) == "name"]
        columns = {_COLUMNS.get(heading) for heading in headings}
        if len(named) > 1:
            raise NotATable(f"the columns {' and '.join(named)} could each hold the names. Keep one")
        kind = kind or _KINDS.get(named[0]) or ("raga" if "mela" in columns else None)
        if not kind and "kind" not in columns:
            raise NotATable("it doesn't say what its names are. Add a column `kind`, or give --kind")
        for row in rows:
            try:
                self._add(row, kind)
            except BadName as why:
                self.refusals.append(f"line {row.line}: {why}")

    def _add(self, row: TableRow, usual: NameKind | None) -> None:
        cells = {column: cell for column, cell in row.cells.items() if cell.lower() not in _BLANK}
        if row.stray:
            raise BadName(f"{row.stray[0]!r} stands under no heading. Quote a cell that holds the separator")
        kind = _KINDS.get(cells["kind"].lower()) if "kind" in cells else usual
        if not kind:
            raise BadName(f"the kind must be one of {', '.join(get_args(NameKind))}")
        composer_id = self._known("composer", cells["composer"]).id if "composer" in cells else None
        name = checked(cells.get("name", ""))
        others_named = ";".join(cell for cell in row.every("aliases") if cell.lower() not in _BLANK)
        aliases = [checked(a) for a in re.split("[;,|\n]", others_named) if a.strip()]
        entity = self._entity(kind, name, cells, composer_id)
        is_new = not self.reference.entity(kind, entity.id)
        for alias in aliases:
            if not composer_id and (others := self._meanings_of(kind, alias)) and entity not in others:
                raise BadName(f"{alias!r} already means {others[0].name}. To change that, use `names alias`")
        for each, scope in [(name, None if is_new else composer_id), *((a, composer_id) for a in aliases)]:
            if entity not in self._meanings_of(kind, each, scope):
                self._added[kind, name_key(kind, each), scope] = entity
                self.definitions.append(Definition(each, entity, scope))

    def _entity(self, kind: NameKind, name: str, cells: Mapping[str, str], composer_id: str | None) -> Entity:
        mela = self._mela(cells.get("mela") or cells.get("parent")) if kind == "raga" else None
        resolution = self.reference.resolve(kind, name, composer_id=composer_id, mela=mela)
        if entity := self._added.get((kind, name_key(kind, name), None)) or resolution.entity:
            return entity
        if resolution.status == "ambiguous":
            raise BadName(f"{name!r} is ambiguous: it may be {candidates(resolution)}")
        parent_id = self._known(kind, cells["parent"]).id if kind == "deity" and "parent" in cells else None
        return self.reference.new_entity(kind, name, mela=mela, parent_id=parent_id)

    def _mela(self, cell: str | None) -> int | None:
        """A number, perhaps with the melakarta's name after it, or that name alone."""
        if not cell:
            return None
        if not re.search(r"\d", cell):
            return self._known("raga", cell).mela
        number = re.fullmatch(r"'?(\d{1,3})(?:[.,]0+)?\D*", cell)
        if not number or not 1 <= int(number[1]) <= 72:
            raise BadName(f"the mela must be a number from 1 to 72, not {cell!r}")
        return int(number[1])

    def _known(self, kind: NameKind, name: str) -> Entity:
        return self._added.get((kind, name_key(kind, name), None)) or known(self.reference, kind, name)

    def _meanings_of(self, kind: NameKind, name: str, composer_id: str | None = None) -> list[Entity]:
        """What the name surely means, counting the rows above: several entities, for a homonym."""
        key = name_key(kind, name)
        if added := self._added.get((kind, key, composer_id)) or self._added.get((kind, key, None)):
            return [added]
        resolution = self.reference.resolve(kind, name, composer_id=composer_id)
        if resolution.status == "ambiguous":
            return [candidate.entity for candidate in resolution.candidates]
        return [resolution.entity] if resolution.entity and resolution.confidence == "HIGH" else []
