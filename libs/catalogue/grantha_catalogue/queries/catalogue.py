"""Questions that people ask of the read models. `db` has the projector's schema on its path."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple
from uuid import uuid4

from grantha_carnatic.documents.sources import packaged_rules, with_site_names
from grantha_carnatic.editing import with_suggestions
from grantha_carnatic.names.facts import KnownFacts, StatedFact
from grantha_carnatic.names.reference import Reference, reference_of
from grantha_carnatic.names.tables import Definition
from grantha_carnatic.names.temples import temples_with
from grantha_carnatic.records.titles import with_uniform_title
from grantha_carnatic.text.generating import generate_scripts, spellings_of
from grantha_carnatic.text.keys import match_key
from grantha_catalogue.queries.facets import LONGEST_VALUE
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import LastDecision
from grantha_contracts.events.spelling import WordRuled
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.identity import Entity, Match
from grantha_contracts.lore import Temple
from grantha_contracts.model import Model
from grantha_contracts.proposal import Proposal
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Standing
from grantha_pipeline.acceptances import in_bulk
from grantha_runtime.storage.database import Db, scalar

_SHORTEST_PREFIX = 4
_KRITHIS = """
    SELECT jsonb_build_object(
        'id', k.id, 'state', k.state, 'composition', k.composition, 'proposal', p.body -> 'proposal',
        'standing', s.body -> 'standing', 'standingVersion', coalesce(s.version, 0),
        'lastDecision', coalesce(nullif(s.body -> 'lastDecision', 'null'), s.body -> 'decision'),
        'enrichment', e.body, 'matches', coalesce(m.body -> 'matches', '[]'),
        'revision', (SELECT max(revision) FROM revisions WHERE krithi_id = k.id))::text
    FROM krithis AS k JOIN proposals AS p ON p.key = k.id LEFT JOIN standings AS s ON s.key = k.id
    LEFT JOIN enrichments AS e ON e.key = k.id LEFT JOIN memberships AS m ON m.key = k.id"""


class NotFound(LookupError):
    pass


class Conflict(Exception):
    """What was asked can't be done as things stand. The message says why."""


class NoEffect(Conflict):
    """A decision is refused, because it could change nothing."""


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
    last_decision: LastDecision | None = None
    """The decision that the action `undo` would strike out."""
    enrichment: KrithiEnriched | None = None
    matches: tuple[Match, ...]
    revision: int | None

    @property
    def unreviewed_enrichment(self) -> KrithiEnriched | None:
        judged = self.standing.enrichment.version if self.standing and self.standing.enrichment else 0
        return self.enrichment if self.enrichment and self.enrichment.first_version > judged else None

    @property
    def as_proposed(self) -> Composition | None:
        """The record, with the deity, temple and tags that still wait for review."""
        waiting = self.unreviewed_enrichment
        return self.composition and with_suggestions(self.composition, waiting.lore if waiting else None)


@dataclass(frozen=True)
class Catalogue:
    db: Db
    prefix: ClassVar[str] = ""
    """Picks the desk's or the public's copy of a table, such as `cards` or `public_cards`."""

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every query in the block sees the same moment, even if a rebuild replaces the rows meanwhile."""
        with self.db.transaction():
            self.db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield

    def hold_still(self) -> None:
        """Until the connection is closed, every query sees this moment. Waiting holds no lock."""
        self.db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        self.db.execute("SELECT set_config('idle_in_transaction_session_timeout', '0', true)")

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
            found = self._titled("title_key", key) or self._titled("heading_key", key)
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
            return self._krithi_in(*row)
        if scalar(self.db, "SELECT true FROM proposals WHERE key = %s", [krithi_id]):
            raise NotFound(f"Krithi {krithi_id} is merged into another, or no witness attests it any more.")
        raise NotFound(f"There is no krithi {krithi_id}.")

    def krithis(self, among: Collection[str] | None = None) -> Iterator[Krithi]:
        """In id order, from one snapshot."""
        where, values = ("", None) if among is None else ("WHERE k.id = ANY(%s)", [list(among)])
        for row in self.stream(f"{_KRITHIS} {where} ORDER BY k.id", values):
            yield self._krithi_in(*row)

    def record(self, witness_id: str) -> ExtractionRecord:
        """A witness's latest reading."""
        query = "SELECT record::text FROM witness_readings WHERE witness_id = %s ORDER BY run DESC LIMIT 1"
        if body := scalar(self.db, query, [witness_id]):
            return ExtractionRecord.model_validate_json(body)
        raise NotFound(f"There is no witness {witness_id}.")

    def rules(self) -> Rules:
        changed = scalar(self.db, "SELECT body ->> 'rules' FROM rules")
        return with_site_names(Rules.model_validate_json(changed)) if changed else packaged_rules()

    def rules_signature(self) -> Signature | None:
        """Who last changed the rules, or None if they are still the packaged ones."""
        signed = scalar(self.db, "SELECT body -> 'signature' FROM rules")
        return Signature.model_validate(signed) if signed else None

    def reference(self) -> Reference:
        """The packaged tables, with the names that curators have defined."""
        rows = self.db.execute(
            f"""SELECT body ->> 'name', body -> 'entity', body ->> 'composerId'
                FROM {self.prefix}name_definitions
                WHERE body -> 'isWithdrawn' = 'false' ORDER BY version, key"""
        )
        return reference_of(*(Definition(name, Entity.model_validate(it), who) for name, it, who in rows))

    def facts(self) -> KnownFacts:
        """The packaged facts, with those that curators have stated."""
        rows = self.db.execute("SELECT kind, entity_id, fact, value, author FROM public_facts")
        return KnownFacts(
            StatedFact(kind, entity_id, fact, tuple(value) if isinstance(value, list) else value, author)
            for kind, entity_id, fact, value, author in rows
        )

    def word_rulings(self) -> list[WordRuled]:
        """Those in force, the latest first."""
        query = (
            "SELECT body::text FROM word_rulings WHERE body -> 'isWithdrawn' = 'false' ORDER BY version DESC"
        )
        return [*map(WordRuled.model_validate_json, texts(self.db, query))]

    def temples(self) -> tuple[Temple, ...]:
        rows = self.db.execute(f"SELECT body -> 'temple' FROM {self.prefix}temple_definitions ORDER BY key")
        return temples_with(Temple.model_validate(temple) for (temple,) in rows)

    def _titled(self, column: str, key: str) -> list[str]:
        query = f"SELECT id, {column} = %(key)s FROM cards WHERE starts_with({column}, %(key)s)"
        rows = self.db.execute(query, {"key": key[:LONGEST_VALUE]}).fetchall()
        return [krithi_id for krithi_id, is_whole in rows if is_whole] or [krithi_id for krithi_id, _ in rows]

    def _krithi_in(self, body: str) -> Krithi:
        krithi = Krithi.model_validate_json(body)
        standing, record, waiting = krithi.standing, krithi.composition, krithi.unreviewed_enrichment
        proposed = krithi.proposal.composition if krithi.proposal else None
        if record and waiting and waiting.lyric_variants and _attested(record) != _attested(proposed):
            scripts = generate_scripts(record, spellings_of(self.word_rulings())).variants
            krithi = krithi.but(
                enrichment=waiting.but(lyric_variants=scripts)
            )  # as accepting would make them
        if standing and record:
            krithi = krithi.but(composition=with_uniform_title(record, standing.edition))
        if standing and (corrected := in_bulk(self.db, {krithi.id: (krithi.id, standing.approval)})):
            return krithi.but(standing=standing.but(approval=corrected[krithi.id]))
        return krithi

    def _not_one(self, name: str, ids: list[str]) -> str:
        if not ids:
            return f"No krithi has the id or title {name!r}."
        query = "SELECT id, title, raga FROM krithis WHERE id = ANY(%s) ORDER BY 2, 1 LIMIT 10"
        rows = select(self.db, _Titled, query, [ids])
        choices = "".join(f"\n  {row.id}  {row.title} ({row.raga})" for row in rows)
        return f"{len(ids)} krithis answer to {name!r}. Name one by its id:{choices}"


class PublicCatalogue(Catalogue):
    """Lists, searches and names as the public has them. The site's role can read nothing else."""

    prefix = "public_"


def _attested(record: Composition | None) -> list[tuple[str | None, str]]:
    variants = record.lyric_variants if record else ()
    return [(each.language, part.text) for each in variants if not each.generated for part in each.sections]
