"""Questions that people ask of the read models. `db` has the projector's schema on its path."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple
from uuid import uuid4

from psycopg.rows import namedtuple_row

from grantha_carnatic._keys import match_key
from grantha_carnatic._reference import Reference, reference_with
from grantha_carnatic._sources import packaged_rules
from grantha_carnatic._temples import temples_with
from grantha_catalogue._queries.rows import select, texts
from grantha_contracts.composition import Composition
from grantha_contracts.events.canon import CanonPublished
from grantha_contracts.events.judgements import NameDefined, Signature
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.identity import Match
from grantha_contracts.lore import Temple
from grantha_contracts.model import Model
from grantha_contracts.proposal import Proposal
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Standing
from grantha_runtime._database import Db, scalar
from grantha_runtime._packing import unpacked

_SHORTEST_PREFIX = 4
ENRICHMENT = "coalesce(e.packed, convert_to(e.body::text, 'UTF8'))"
"""What `enrichment_in` reads, of the row `e`."""
_KRITHIS = f"""
    SELECT jsonb_build_object(
        'id', k.id, 'state', k.state, 'composition', k.composition, 'proposal', whole(p.body) -> 'proposal',
        'standing', s.body -> 'standing', 'standingVersion', coalesce(s.version, 0),
        'matches', coalesce(m.body -> 'matches', '[]'),
        'revision', (SELECT max(revision) FROM revisions WHERE krithi_id = k.id))::text, {ENRICHMENT}
    FROM krithis AS k JOIN proposals AS p ON p.key = k.id LEFT JOIN standings AS s ON s.key = k.id
    LEFT JOIN enrichments AS e ON e.key = k.id LEFT JOIN memberships AS m ON m.key = k.id"""
_CANON = """
    SELECT whole(body)::text, at FROM canon_history AS c
    WHERE type LIKE 'grantha.canon.published.%%' AND key = coalesce(%(id)s, key) AND version = (
        SELECT max(version) FROM canon_history WHERE key = c.key AND at <= coalesce(%(at)s, at))
    ORDER BY key"""


class NotFound(LookupError):
    pass


class _Titled(NamedTuple):
    id: str
    title: str
    raga: str | None


class Krithi(Model):
    """All that is known of a live krithi."""

    id: str
    state: str
    composition: Composition | None
    """Null only while a krithi that was never accepted waits for its merge to be confirmed."""
    proposal: Proposal | None
    standing: Standing | None
    standing_version: int
    enrichment: KrithiEnriched | None = None
    matches: tuple[Match, ...]
    revision: int | None

    @cached_property
    def unreviewed_enrichment(self) -> KrithiEnriched | None:
        from grantha_carnatic._generating import regenerated  # here and below: a search needn't load it

        judged = self.standing.enrichment.version if self.standing and self.standing.enrichment else 0
        if not (self.enrichment and self.enrichment.version > judged):
            return None
        record, proposed = self.composition, self.proposal.composition if self.proposal else None
        if record and self.enrichment.lyric_variants and _attested_texts(record) != _attested_texts(proposed):
            return self.enrichment.but(lyric_variants=regenerated(record))  # as accepting would make them
        return self.enrichment

    @property
    def as_proposed(self) -> Composition | None:
        """With the deity, temple and tags that wait for review."""
        from grantha_carnatic._edits import with_suggestions

        waiting = self.unreviewed_enrichment
        return self.composition and with_suggestions(self.composition, waiting.lore if waiting else None)


@dataclass(frozen=True)
class Catalogue:
    db: Db

    def rows(self, query: str, values: Any = None) -> list[Any]:
        """Untyped, for programs written against release 1. Nothing here calls it."""
        return self.db.cursor(row_factory=namedtuple_row).execute(query, values).fetchall()

    def stream(self, query: str, values: Any = None) -> Iterator[tuple[Any, ...]]:
        """Rows from one snapshot, a part at a time. The server holds them, so a slow reader blocks no one."""
        with self.db.cursor(f"rows_{uuid4().hex}", withhold=True) as cursor:
            yield from cursor.execute(query, values)

    def find(self, name: str, *, follow: bool = True) -> str:
        """The id of the krithi with this id, this start of an id, or this title in any spelling.

        A merged krithi's id gives the krithi that it is now, unless `follow` is false.
        """
        name = name.strip().encode(errors="replace").decode().replace("\0", "")
        found: list[str] = []
        if len(name) >= _SHORTEST_PREFIX:
            found = texts(self.db, "SELECT key FROM proposals WHERE starts_with(key, %s)", [name.lower()])
        if not found and (key := match_key(name)):
            titles = select(self.db, _Titled, "SELECT id, title, raga FROM krithis WHERE title IS NOT NULL")
            keyed = [(match_key(row.title), row.id) for row in titles]
            found = [krithi_id for title, krithi_id in keyed if title == key]
            found = found or [krithi_id for title, krithi_id in keyed if title.startswith(key)]
        if len(found) != 1:
            raise NotFound(self._not_one(name, found))
        return self.current(found[0]) if follow else found[0]

    def current(self, krithi_id: str) -> str:
        """The id itself, unless its krithi has been merged into another."""
        if scalar(self.db, "SELECT true FROM krithis WHERE id = %s", [krithi_id]):
            return krithi_id
        return (
            scalar(self.db, "SELECT redirects_to FROM redirects WHERE krithi_id = %s", [krithi_id])
            or krithi_id
        )

    def krithi(self, krithi_id: str) -> Krithi:
        if row := self.db.execute(f"{_KRITHIS} WHERE k.id = %s", [krithi_id]).fetchone():
            return _krithi_in(*row)
        if scalar(self.db, "SELECT true FROM proposals WHERE key = %s", [krithi_id]):
            raise NotFound(f"Krithi {krithi_id} is merged into another, or no witness attests it any more.")
        raise NotFound(f"There is no krithi {krithi_id}.")

    def krithis(self, among: Collection[str] | None = None) -> Iterator[Krithi]:
        """In id order, from one snapshot."""
        where, values = ("", None) if among is None else ("WHERE k.id = ANY(%s)", [list(among)])
        for row in self.stream(f"{_KRITHIS} {where} ORDER BY k.id", values):
            yield _krithi_in(*row)

    def canon(
        self, as_of: datetime | None = None, krithi_id: str | None = None
    ) -> Iterator[tuple[CanonPublished, datetime]]:
        """What is published, or was at a past time, in id order and each with its time."""
        for body, at in self.stream(_CANON, {"at": as_of, "id": krithi_id}):
            yield CanonPublished.model_validate_json(body), at

    def record(self, witness_id: str) -> ExtractionRecord:
        """A witness's latest reading."""
        query = "SELECT record::text FROM witness_readings WHERE witness_id = %s ORDER BY run DESC LIMIT 1"
        if body := scalar(self.db, query, [witness_id]):
            return ExtractionRecord.model_validate_json(body)
        raise NotFound(f"There is no witness {witness_id}.")

    def rules(self) -> Rules:
        return rules_in_force(scalar(self.db, "SELECT body ->> 'rules' FROM rules"))

    def rules_signature(self) -> Signature | None:
        """None for the packaged rules."""
        signed = scalar(self.db, "SELECT body -> 'signature' FROM rules")
        return Signature.model_validate(signed) if signed else None

    def reference_edition(self) -> tuple[int, ...]:
        """Changes whenever `reference` would."""
        return tuple(scalar(self.db, "SELECT ARRAY[count(*), sum(version)] FROM name_definitions"))

    def reference(self) -> Reference:
        """The packaged tables, with the names that curators have defined."""
        rows = self.db.execute("SELECT body::text FROM name_definitions ORDER BY version, key")
        return reference_with(*(NameDefined.model_validate_json(body) for (body,) in rows))

    def temples(self) -> tuple[Temple, ...]:
        rows = self.db.execute("SELECT body -> 'temple' FROM temple_definitions ORDER BY key")
        return temples_with(Temple.model_validate(temple) for (temple,) in rows)

    def _not_one(self, name: str, ids: list[str]) -> str:
        if not ids:
            return f"No krithi has the id or title {name!r}."
        rows = select(
            self.db,
            _Titled,
            "SELECT id, title, raga FROM krithis WHERE id = ANY(%s) ORDER BY 2, 1 LIMIT 10",
            [ids],
        )
        choices = "".join(f"\n  {row.id}  {row.title} ({row.raga})" for row in rows)
        return f"{len(ids)} krithis answer to {name!r}. Name one by its id:{choices}"


def rules_in_force(changed: str | None) -> Rules:
    """Given the JSON of the last change, if there has been one."""
    return Rules.model_validate_json(changed) if changed else packaged_rules()


def enrichment_in(cell: bytes | None) -> KrithiEnriched | None:
    return KrithiEnriched.model_validate_json(*unpacked([cell])) if cell else None


def _krithi_in(body: str, enrichment: bytes | None) -> Krithi:
    return Krithi.model_validate_json(body).but(enrichment=enrichment_in(enrichment))


def _attested_texts(record: Composition | None) -> list[str]:
    variants = record.lyric_variants if record else ()
    return [part.text for each in variants if not each.generated for part in each.sections]
