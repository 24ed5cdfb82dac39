"""The canon as the public may see it: its records, their revisions, and what has changed."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, get_args

from grantha_carnatic._public import credits_of, in_public
from grantha_catalogue._queries.catalogue import Catalogue, rules_in_force
from grantha_catalogue._queries.rows import select
from grantha_contracts.events.canon import CanonPublished, CanonRedirected, CanonWithdrawn
from grantha_contracts.rules import Part, Rules
from grantha_runtime._database import Db, lock

_KINDS: dict[str, type[CanonPublished | CanonWithdrawn | CanonRedirected]] = {
    "published": CanonPublished,
    "withdrawn": CanonWithdrawn,
    "redirected": CanonRedirected,
}
_EVENTS = "SELECT split_part(type, '.', 3), whole(body)::text, at, {position} FROM canon_history"
_LATEST = f"{_EVENTS.format(position='position')} JOIN changes USING (key, version)"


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


class Edition(NamedTuple):
    """Changes whenever anything public does."""

    epoch: str
    """Of the tables and the rights. Under another, every record must be read again."""
    position: int


class Address(NamedTuple):
    id: str
    at: datetime


def note_changes(db: Db, revisions: Sequence[tuple[str, int]]) -> None:
    """Last in its transaction. Under the lock, the order of positions is that of commits."""
    latest = dict(sorted(revisions, key=lambda each: each[1]))
    lock(db, "projector/changes")
    db.execute(
        """INSERT INTO changes AS kept SELECT * FROM unnest(%s::text[], %s::bigint[])
           ON CONFLICT (key) DO UPDATE SET version = excluded.version, position = excluded.position
           WHERE excluded.version > kept.version""",
        [list(latest), list(latest.values())],
    )


def edition(catalogue: Catalogue) -> Edition:
    return edition_with_revisions(catalogue, ())[0]


def edition_with_revisions(
    catalogue: Catalogue, krithi_ids: Collection[str]
) -> tuple[Edition, dict[str, int]]:
    """Each one's latest revision in that very edition."""
    query = """SELECT name, (SELECT body ->> 'rules' FROM rules), (SELECT max(position) FROM changes),
                      (SELECT json_object_agg(key, version) FROM changes WHERE key = ANY(%b::text[]))
               FROM epoch"""
    ((epoch, rules, position, revisions),) = catalogue.db.execute(query, [list(krithi_ids)])
    return Edition(epoch + _print_of_rights(rules), position or 0), revisions or {}


@lru_cache(1)
def _print_of_rights(changed_rules: str | None) -> str:
    sources = rules_in_force(changed_rules).sources
    rights = [(s.name, s.credit, s.public) for s in sources if s.credit or s.public != get_args(Part)]
    return hashlib.sha256(repr(rights).encode()).hexdigest()[:8]


def latest(catalogue: Catalogue, krithi_ids: Collection[str]) -> dict[str, CanonEntry]:
    found = _entries(catalogue, f"{_LATEST} WHERE key = ANY(%s)", [list(krithi_ids)])
    return {each.event.krithi_id: each for each in found}


def history(catalogue: Catalogue, krithi_id: str) -> list[CanonEntry]:
    """The earliest first."""
    return _entries(catalogue, f"{_EVENTS.format(position=0)} WHERE key = %s ORDER BY version", [krithi_id])


def changes(catalogue: Catalogue, after: int, limit: int) -> list[CanonEntry]:
    return _entries(catalogue, f"{_LATEST} WHERE position > %s ORDER BY position LIMIT %s", [after, limit])


def recent(catalogue: Catalogue, limit: int) -> list[CanonEntry]:
    return _entries(catalogue, f"{_LATEST} ORDER BY position DESC LIMIT %s", [limit])


def addresses(catalogue: Catalogue, offset: int, limit: int) -> list[Address]:
    query = """SELECT key AS id, at FROM canon_history JOIN changes USING (key, version)
               WHERE type LIKE 'grantha.canon.published.%%' ORDER BY key OFFSET %s LIMIT %s"""
    return select(catalogue.db, Address, query, [offset, limit])


def everything(
    catalogue: Catalogue, as_of: datetime | None = None, only: str | None = None
) -> Iterator[CanonEntry]:
    """What is published, in id order."""
    rules = catalogue.rules()
    return (_entry(published, at, rules) for published, at in catalogue.canon(as_of, only))


def _entries(catalogue: Catalogue, query: str, values: Sequence[object]) -> list[CanonEntry]:
    rules = catalogue.rules()
    return [
        _entry(_KINDS[kind].model_validate_json(body), at, rules)._replace(position=position)
        for kind, body, at, position in catalogue.db.execute(query, values)
    ]


def _entry(
    event: CanonPublished | CanonWithdrawn | CanonRedirected, at: datetime, rules: Rules
) -> CanonEntry:
    if not isinstance(event, CanonPublished):
        return CanonEntry(event, at, {})
    return CanonEntry(
        event.but(composition=in_public(event.composition, rules)), at, credits_of(event.composition, rules)
    )
