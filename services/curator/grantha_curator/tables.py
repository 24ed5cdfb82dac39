"""The curator service's state: how events are filed, and how a batch's krithis are loaded."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.names.facts import has_edited_ragas
from grantha_carnatic.records.striking import struck_out
from grantha_contracts.composition import Composition
from grantha_contracts.events.canon import CanonPublished, CanonRedirected, CanonWithdrawn
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_contracts.journal import Entry
from grantha_contracts.standing import Standing
from grantha_curator import editions, people
from grantha_curator.approval import sources_by_witness
from grantha_curator.canon import LastRevision
from grantha_curator.family import Occasion
from grantha_curator.journal import Journal, position_of
from grantha_curator.opening import opened
from grantha_curator.proposals import LatestProposal
from grantha_curator.reviews import Reviews
from grantha_pipeline.acceptances import in_bulk, record_acceptances
from grantha_pipeline.facts import current_facts, record_facts
from grantha_pipeline.retractions import record_retractions, retracted_among
from grantha_pipeline.rules import current_rules, reached_by, record_rules
from grantha_pipeline.spellings import current_spellings, record_spellings
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.delivery.sequence import last_sequence
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db, columns_of

PROPOSALS = Latest("proposals", LatestProposal)
_UNDOINGS = Latest("undoings", DecisionUndone)
_ENRICHMENTS = Latest("enrichments", KrithiEnriched)
_STANDINGS = Latest("standings", StandingEvent)
_UNSIGNED = Latest("unsigned", Standing)
_RECORDS = Latest("records", Composition)
_CANON = Latest("canon", LastRevision)


def record(db: Db, events: Sequence[AnyEvent]) -> None:
    _put_proposals(db, [e for e in events if isinstance(e.data, StructureVoted | ProposalWithdrawn)])
    _put_standings(db, payloads(events, StandingEvent))
    _ENRICHMENTS.put(db, [(each.krithi_id, each.version, each) for each in payloads(events, KrithiEnriched)])
    canon = [e.data for e in events if isinstance(e.data, CanonPublished | CanonRedirected | CanonWithdrawn)]
    _CANON.put(db, [(each.krithi_id, each.revision, LastRevision(event=each)) for each in canon])
    _UNDOINGS.put(db, [(e.correlationid, 1, e.data) for e in events if isinstance(e.data, DecisionUndone)])
    people.record(db, events)
    record_rules(db, events)
    record_facts(db, events)
    record_spellings(db, events)
    if payloads(events, ReplayRequested):  # proposals that an earlier release filed have no opening yet
        editions.put_openings(db, ((key, it.version, it.composition) for key, it in PROPOSALS.items(db)))
    record_acceptances(db, events)
    record_retractions(db, events)


def with_findings_of(db: Db, request_ids: Collection[str]) -> list[str]:
    query = "SELECT DISTINCT krithi_id FROM findings WHERE request_id = ANY(%s) ORDER BY 1"
    return [krithi_id for (krithi_id,) in db.execute(query, [list(request_ids)])]


def under_new_rules(db: Db, change: RulesChanged) -> list[str]:
    """An accepted record may cite a source that the proposal has lost."""
    return reached_by(db, change, PROPOSALS, _STANDINGS)


def with_an_edit_of(db: Db, entity_id: str) -> list[str]:
    """The krithis that have an edit which names this raga."""
    return [
        key
        for key, last in _STANDINGS.mentioning(db, [entity_id])
        if last.standing.edited and has_edited_ragas(last.standing.edited)
    ]


def occasion(db: Db, request_id: str) -> Occasion:
    undone = _UNDOINGS.one(db, request_id)
    undoings = sorted(_UNDOINGS.items(db), key=lambda it: -it[1].signature.version) if undone else []
    struck = struck_out((key, each.request_ids) for key, each in undoings)
    return Occasion(request_id, last_sequence(db), undone, [it for key, it in undoings if key not in struck])


def load(
    db: Db, request: Occasion, krithi_ids: Collection[str], *, is_for_decisions: bool = False
) -> Reviews:
    """Loads these krithis, and every krithi that a merge links them to."""
    proposals: dict[str, LatestProposal] = {}
    wanted = set(krithi_ids)
    while found := PROPOSALS.get(db, wanted - proposals.keys()):
        proposals |= found
        merged = db.execute("SELECT key FROM merges WHERE target = ANY(%s)", [list(found)])
        wanted = {key for (key,) in merged} | {it.merged_into for it in found.values() if it.merged_into}
    proposals |= {key: proposals[key].but(is_found_wrong=True) for key in people.found_wrong(db, proposals)}
    standings = _STANDINGS.get(db, proposals)
    journals = _journals(db, proposals, standings)
    documents, lost = set[str](), set[str]()
    for key, journal in journals.items():
        cited = [witness for each in journal.records.values() for witness in each.witnesses]
        documents.update(each.document_id for each in cited)
        lost |= {each.id for each in cited}.difference(sources_by_witness(proposals[key].composition))
    return Reviews(
        request=request,
        rules=current_rules(db) or packaged_rules(),
        proposals=proposals,
        standings=standings,
        journals=journals,
        canon={krithi_id: last.event for krithi_id, last in _CANON.get(db, proposals).items()},
        enrichments=_ENRICHMENTS.get(db, krithi_ids) if is_for_decisions else {},
        retracted=retracted_among(db, documents),
        homes=_homes_of(db, lost),
        facts=current_facts(db),
        spellings=current_spellings(db),
        openings_beside=partial(editions.openings_beside, db),
    )


def _put_proposals(db: Db, events: Sequence[AnyEvent]) -> None:
    latest = [
        (event.subject, LatestProposal(**dict(event.data), request_id=event.correlationid))
        for event in events
    ]
    PROPOSALS.put(db, [(key, each.version, each) for key, each in latest])
    editions.put_openings(db, [(key, each.version, each.composition) for key, each in latest])
    homes = [
        (witness_id, event.subject, event.time)
        for event, (_, each) in zip(events, latest, strict=True)
        for witness_id in sources_by_witness(each.composition)
    ]
    if homes:
        db.execute(
            """INSERT INTO homes AS kept SELECT DISTINCT ON (witness_id) *
               FROM unnest(%b::text[], %b::text[], %b::timestamptz[]) AS home (witness_id, krithi_id, at)
               ORDER BY witness_id, at DESC
               ON CONFLICT (witness_id) DO UPDATE SET (krithi_id, at) = (excluded.krithi_id, excluded.at)
               WHERE excluded.at > kept.at""",
            columns_of(homes),
        )
    with db.cursor() as cursor:
        cursor.executemany(
            """INSERT INTO merges AS kept VALUES (%s, %s, %s) ON CONFLICT (key) DO UPDATE
               SET version = excluded.version, target = excluded.target
               WHERE excluded.version > kept.version""",
            [(key, each.version, each.merged_into) for key, each in latest if each.merged_into],
        )


def _put_standings(db: Db, events: Sequence[StandingEvent]) -> None:
    _STANDINGS.put(
        db, [(e.krithi_id, e.version, e.but(entered=e.entered and (), records={})) for e in events]
    )
    editions.put_editions(db, events)
    entries = [(event.krithi_id, entry) for event in events for entry in event.entered or ()]
    if entries:
        db.execute(
            """INSERT INTO entries SELECT * FROM unnest(%b::text[], %b::text[], %b::bytea[])
               ON CONFLICT DO NOTHING""",
            columns_of(
                (it.id, key, it.model_dump_json(exclude_defaults=True).encode()) for key, it in entries
            ),
        )
    if findings := {(entry.request_id, key) for key, entry in entries if entry.is_finding}:
        query = "INSERT INTO findings SELECT * FROM unnest(%b::text[], %b::text[]) ON CONFLICT DO NOTHING"
        db.execute(query, columns_of(findings))
    records = ((key, it or event.standing.accepted) for event in events for key, it in event.records.items())
    _RECORDS.put(db, [(key, 1, it) for key, it in records if it])
    unsigned = (
        e for e in events if e.entered is None and not (e.standing.approval and e.standing.approval.signature)
    )
    _UNSIGNED.put(db, [(e.krithi_id, e.version, e.standing.but(edited=None, review=None)) for e in unsigned])


def _journals(
    db: Db, proposals: Mapping[str, LatestProposal], standings: Mapping[str, StandingEvent]
) -> dict[str, Journal]:
    if not standings:
        return {}
    entries = defaultdict(list)
    query = "SELECT krithi_id, body FROM entries WHERE krithi_id = ANY(%b::text[])"
    for krithi_id, body in db.execute(query, [list(standings)], binary=True):
        entries[krithi_id].append(Entry.model_validate_json(body))
    records = _RECORDS.get(db, {it.record_id for own in entries.values() for it in own if it.record_id})
    journals = {}
    for key, own in entries.items():
        named = {each.record_id: records[each.record_id] for each in own if each.record_id in records}
        journals[key] = Journal(key, sorted(own, key=position_of), named, len(own))
    if unopened := {key: last for key, last in standings.items() if last.entered is None}:
        unsigned, asked = _UNSIGNED.get(db, unopened), people.asked_of(db, unopened)
        for key, last in unopened.items():
            journals[key] = opened(last, unsigned.get(key), proposals[key].composition, asked.get(key, ()))
    _correct_assurances(db, journals)
    return journals


def _correct_assurances(db: Db, journals: Mapping[str, Journal]) -> None:
    """An acceptance from before decisions had a sequence doesn't say itself whether it was one of many."""
    claims = {
        (key, at): (key, entry.approval)
        for key, journal in journals.items()
        for at, entry in enumerate(journal.entries)
        if entry.approval and entry.approval.signature and not entry.approval.signature.sequence
    }
    for (key, at), approval in in_bulk(db, claims).items():
        journals[key].entries[at] = journals[key].entries[at].but(approval=approval)


def _homes_of(db: Db, witness_ids: Collection[str]) -> dict[str, str]:
    query = "SELECT witness_id, krithi_id FROM homes WHERE witness_id = ANY(%s)"
    return dict(db.execute(query, [list(witness_ids)]).fetchall()) if witness_ids else {}
