"""The canon as the public may see it: its records, their revisions, and what has changed.

The projector has already removed what a source's rights keep private, so no query here has to.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from grantha_carnatic.documents.sources import packaged_rules, with_site_names
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select
from grantha_contracts.events.canon import CanonPublished, CanonRedirected, CanonWithdrawn
from grantha_contracts.rules import Rules, Source
from grantha_runtime.storage.database import scalar

KINDS: dict[str, type[CanonPublished | CanonWithdrawn | CanonRedirected]] = {
    "published": CanonPublished,
    "withdrawn": CanonWithdrawn,
    "redirected": CanonRedirected,
}
AT_THE_START = f"{0:016}-0"
"""The cursor before the first change."""
_COLUMNS = "kind, body::text, at, credits"
_LATEST = f"SELECT {_COLUMNS}, position FROM public_latest"
# Revisions have no gaps, so a range reads only its own rows. A LIMIT would sort the view's whole history.
_REVISIONS = "FROM public_revisions WHERE key = %s AND version BETWEEN %s AND %s ORDER BY version DESC"
# With `coalesce` PostgreSQL would expect one row, and join the whole canon with itself row by row.
_ONLY = "(%(id)s::text IS NULL OR key = %(id)s)"
_AS_OF = f"""
    SELECT {_COLUMNS} FROM gated_revisions AS r
    WHERE kind = 'published' AND {_ONLY}
      AND version = (SELECT max(version) FROM canon_history WHERE key = r.key AND at <= %(at)s)
    ORDER BY key"""


class CanonEntry(NamedTuple):
    event: CanonPublished | CanonWithdrawn | CanonRedirected
    at: datetime
    credits: dict[str, str]
    position: int = 0

    @property
    def kind(self) -> str:
        return self.event.TYPE.split(".")[2]

    @property
    def published(self) -> CanonPublished:
        assert isinstance(self.event, CanonPublished)
        return self.event


class RevisionDate(NamedTuple):
    revision: int
    kind: str
    at: datetime


class Address(NamedTuple):
    id: str
    at: datetime
    revision: int


def cursor_at(catalogue: Catalogue, position: int | None = None) -> str | None:
    """The cursor of the change at `position`, or of the latest. It holds only for these read models."""
    where, values = ("", []) if position is None else ("WHERE position = %s", [position])
    query = f"SELECT token || '-' || position FROM public_cursors {where} ORDER BY position DESC LIMIT 1"
    cursor: str | None = scalar(catalogue.db, query, values)
    return cursor


def position_of(catalogue: Catalogue, cursor: str) -> int:
    """Zero if the cursor is from other read models, or from these before they were rebuilt."""
    position = int(cursor.rpartition("-")[2])
    return position if cursor_at(catalogue, position) == cursor else 0


def latest(catalogue: Catalogue, krithi_ids: Collection[str]) -> dict[str, CanonEntry]:
    found = _entries(catalogue, f"{_LATEST} WHERE key = ANY(%s)", [list(krithi_ids)])
    return {each.event.krithi_id: each for each in found}


def revisions(catalogue: Catalogue, krithi_id: str, first: int, last: int) -> list[CanonEntry]:
    """The latest first. A krithi that has been withdrawn has none."""
    return _entries(catalogue, f"SELECT {_COLUMNS} {_REVISIONS}", [krithi_id, first, last])


def revision_dates(catalogue: Catalogue, krithi_id: str, first: int, last: int) -> list[RevisionDate]:
    """The same without their records."""
    query = f"SELECT version AS revision, kind, at {_REVISIONS}"
    return select(catalogue.db, RevisionDate, query, [krithi_id, first, last])


def changes(catalogue: Catalogue, after: int, limit: int) -> list[CanonEntry]:
    return _entries(catalogue, f"{_LATEST} WHERE position > %s ORDER BY position LIMIT %s", [after, limit])


def recent(catalogue: Catalogue, limit: int) -> list[CanonEntry]:
    return _entries(catalogue, f"{_LATEST} ORDER BY position DESC LIMIT %s", [limit])


def addresses(catalogue: Catalogue, offset: int, limit: int) -> list[Address]:
    query = """SELECT id, at, version AS revision
               FROM (SELECT id FROM public_cards ORDER BY id OFFSET %s LIMIT %s) AS part,
               LATERAL (SELECT at, version FROM public_latest WHERE key = id LIMIT 1) AS latest ORDER BY id"""
    return select(catalogue.db, Address, query, [offset, limit])


def everything(
    catalogue: Catalogue, as_of: datetime | None = None, only: str | None = None
) -> Iterator[CanonEntry]:
    """What is published, or was at a past time, in id order and from one snapshot."""
    now = f"{_LATEST} WHERE kind = 'published' AND {_ONLY} ORDER BY key"
    return (_entry(*row) for row in catalogue.stream(_AS_OF if as_of else now, {"at": as_of, "id": only}))


def rules_of_sources(catalogue: Catalogue) -> Rules:
    """Enough of the rules to give the tier, credit and rights of each source that the canon cites."""
    if (sources := scalar(catalogue.db, "SELECT sources FROM public_sources")) is None:
        return packaged_rules()
    return with_site_names(packaged_rules().but(sources=tuple(map(Source.model_validate, sources))))


def _entries(catalogue: Catalogue, query: str, values: Sequence[object]) -> list[CanonEntry]:
    return [_entry(*row) for row in catalogue.db.execute(query, values)]


def _entry(kind: str, body: str, at: datetime, credits: dict[str, str], position: int = 0) -> CanonEntry:
    return CanonEntry(KINDS[kind].model_validate_json(body), at, credits, position)
