"""Keeps the public's tables in step with the canon, and with all that decides what of it may be shown."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from grantha_carnatic.documents.sources import with_site_names
from grantha_carnatic.documents.versions import covers
from grantha_carnatic.editing.borrowing import traced
from grantha_carnatic.records.gate import Rights, credits_of, in_public
from grantha_catalogue.queries import canon
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import texts
from grantha_contracts.composition import Composition, WitnessRef
from grantha_contracts.events.canon import CanonEvent, CanonPublished
from grantha_contracts.events.extraction import ExtractionCompleted
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.rules import UNKNOWN_TIER, Rules, Source
from grantha_pipeline.acceptances import in_bulk, reinterpreted
from grantha_projector.folds import filing
from grantha_projector.folds.event_tables import body_of
from grantha_runtime.service import AnyEvent, in_parts, payloads
from grantha_runtime.storage.database import Db, columns_of, lock

_KRITHIS_AT_ONCE = 200
_SOURCES = """
    SELECT DISTINCT ON (key) key, body ->> 'sourceName' FROM runs
    WHERE key = ANY(%s) AND body ? 'witnessIds' ORDER BY key, version DESC"""
_RETRACTIONS = "SELECT key, body::text FROM retractions WHERE key = ANY(%s)"
# The krithis that cite one of these documents, if a move or a retraction may have changed its rights.
_CITING = """
    SELECT key FROM gated WHERE documents && ARRAY(
        SELECT key COLLATE "default" FROM runs WHERE key = ANY(%(ids)s)
        GROUP BY key HAVING count(DISTINCT body ->> 'sourceName') > 1
        UNION SELECT key COLLATE "default" FROM retractions WHERE key = ANY(%(ids)s))"""
# A document's readings that stand: the last of each witness, unless a later run has withdrawn that.
_STANDING = """
    SELECT r.key, r.body #>> '{witness,record,checksum}' FROM readings AS r
    WHERE r.key = ANY(%s) AND version = (SELECT max(version) FROM readings WHERE key = r.key) AND NOT EXISTS (
        SELECT FROM runs WHERE key = r.body ->> 'documentId' AND version > r.version
                           AND body -> 'withdrawnIds' ? r.key)"""
_PROPOSED_BEFORE = """
    SELECT p.body #>> '{proposal,composition}' FROM canon_history AS c JOIN proposal_history AS p USING (key)
    WHERE (key, c.version) = (%s, %s) AND p.at <= c.at ORDER BY p.version DESC"""
_PUT = """
    INSERT INTO gated AS kept
    SELECT key, version, ARRAY(SELECT jsonb_array_elements_text(documents::jsonb)),
           credits::jsonb, body::jsonb
    FROM unnest(%s::text[], %s::bigint[], %s::text[], %s::text[], %s::text[])
        AS given (key, version, documents, credits, body)
    ON CONFLICT (key, version) DO UPDATE SET (credits, body) = (excluded.credits, excluded.body)
    WHERE (kept.credits, kept.body) IS DISTINCT FROM (excluded.credits, excluded.body)
    RETURNING key, version"""
_NOTE_CHANGES = """
    WITH changed AS (
        INSERT INTO changes AS kept SELECT * FROM unnest(%s::text[], %s::bigint[])
        ON CONFLICT (key) DO UPDATE SET version = excluded.version, position = excluded.position
        WHERE excluded.version >= kept.version RETURNING key, position),
    noted AS (INSERT INTO public_cursors SELECT position, left(md5(gen_random_uuid()::text), 16) FROM changed)
    SELECT key FROM changed"""


class _Row(NamedTuple):
    key: str
    version: int
    documents: str
    credits: str
    body: str | None


def changes_rights(db: Db, events: Sequence[AnyEvent]) -> bool:
    """Whether any source gets other rights or another credit. Ask before the events are written."""
    return any(
        _terms(with_site_names(each.rules)) != _terms(Catalogue(db).rules())
        for each in payloads(events, RulesChanged)
    )


def _terms(rules: Rules) -> set[Source]:
    """Each source's rights and credit, unless they are those of a source that is not listed."""
    terms = {
        Source(name=it.name, tier=UNKNOWN_TIER, public=it.public, credit=it.credit) for it in rules.sources
    }
    return {each for each in terms if each != Source(name=each.name, tier=UNKNOWN_TIER)}


def follow(db: Db, events: Sequence[AnyEvent], has_new_rights: bool) -> None:
    """Last in a transaction that has written the events to their tables.

    Under the lock, no replica gates a new revision by rights that another is changing, and the changes are
    numbered in the order in which they are committed.
    """
    new, bulk = payloads(events, CanonEvent), reinterpreted(db, events)
    reread = [each.document_id for each in payloads(events, ExtractionCompleted) if each.version > 1]
    reread += [each.document_id for each in payloads(events, DocumentRetracted)]
    if not (new or bulk or reread or has_new_rights):
        return None
    lock(db, "projector/gate")
    if has_new_rights:
        return gate_everything(db)
    _gate(db, new)
    citing = texts(db, _CITING, {"ids": reread}) if reread else []
    return _gate_again(db, bulk.union(citing))


def gate_everything(db: Db) -> None:
    _gate_again(db, texts(db, "SELECT DISTINCT key FROM canon_history"))


def _gate_again(db: Db, krithi_ids: Collection[str]) -> None:
    """Pass every revision of these krithis through the gate again."""
    query = "SELECT split_part(type, '.', 3), body::text FROM canon_history WHERE key = ANY(%s)"
    for part in in_parts(sorted(krithi_ids), _KRITHIS_AT_ONCE):
        _gate(db, [canon.KINDS[kind].model_validate_json(body) for kind, body in db.execute(query, [part])])


def _gate(db: Db, events: Iterable[CanonEvent]) -> None:
    if not (sent := {(each.krithi_id, each.revision): each for each in events}):
        return
    published = {key: each for key, each in sent.items() if isinstance(each, CanonPublished)}
    rights = _rights(db, {witness for each in published.values() for witness in each.composition.witnesses})
    corrected = in_bulk(db, {key: (each.krithi_id, each.approval) for key, each in published.items()})
    rows = {key: _Row(*key, "[]", "{}", None) for key in sent}
    public = {}
    for key, event in published.items():
        shown = in_public(_with_meanings_traced(db, event), rights)
        if key in corrected:
            shown = shown.but(approval=shown.approval.but(is_bulk=True), assurance="bulk")
        public[key] = shown
        credits = json.dumps(credits_of(event.composition, rights)).replace("\\u0000", "")
        body = None if shown == event else body_of(shown)
        rows[key] = _Row(*key, json.dumps(_documents(event)), credits, body)
    changed: dict[str, int] = dict(sorted(db.execute(_PUT, columns_of(rows.values())).fetchall()))
    if changed:
        krithi_ids = texts(db, _NOTE_CHANGES, [list(changed), list(changed.values())])
        latest = ((key, changed[key]) for key in krithi_ids)
        filing.refresh_public(db, krithi_ids, [public[each] for each in latest if each in public])


def _with_meanings_traced(db: Db, event: CanonPublished) -> CanonPublished:
    """A stored revision may credit a corrected meaning to its curator alone. The votes show its source."""
    record = event.composition
    if all(each.attribution.witness_id for each in record.meanings):
        return event
    rows = texts(db, _PROPOSED_BEFORE, [event.krithi_id, event.revision])
    proposed = [*map(Composition.model_validate_json, rows)]
    return event.but(
        composition=record.but(meanings=tuple(traced(each, proposed) for each in record.meanings))
    )


def _rights(db: Db, cited: set[WitnessRef]) -> Rights:
    document_ids = list({each.document_id for each in cited})
    sources: dict[str, str] = dict(db.execute(_SOURCES, [document_ids]).fetchall())
    said = {
        key: DocumentRetracted.model_validate_json(it) for key, it in db.execute(_RETRACTIONS, [document_ids])
    }
    covered = [each for each in cited if each.document_id in said and covers(said[each.document_id], each)]
    standing = set(db.execute(_STANDING, [[each.id for each in covered]])) if covered else set()
    return Rights(
        Catalogue(db).rules(), sources, {each for each in covered if (each.id, each.checksum) not in standing}
    )


def _documents(published: CanonPublished) -> list[str]:
    return sorted({each.document_id for each in published.composition.witnesses})
