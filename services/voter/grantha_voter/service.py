"""The voter: a proposal for each krithi, made again when its witnesses or a decision on them change."""

from collections.abc import Collection, Iterator, Sequence

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.events.facts import FactStated
from grantha_contracts.events.judgements import RulesChanged, RulingMade, VoteOverridden
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged
from grantha_contracts.events.voting import ProposalWithdrawn, StructureVoted
from grantha_contracts.rules import Rules
from grantha_pipeline.facts import current_facts, record_facts
from grantha_pipeline.rules import current_rules, reached_by, record_rules
from grantha_runtime.service import AnyEvent, Service, in_parts, payloads
from grantha_runtime.storage.database import Db
from grantha_voter.overrides import override_in_force
from grantha_voter.proposal import propose
from grantha_voter.tables import KRITHIS, OVERRIDES, RULINGS, SAID, LastVote, Result, merges_of, put_merges


class Voter(Service):
    name = "voter"
    # An override follows its krithi into a merge.
    exclusive = (RulesChanged, RulingMade, FactStated, KrithisMerged, VoteOverridden)

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        results: list[Result] = [*payloads(events, StructureVoted), *payloads(events, ProposalWithdrawn)]
        overrides = payloads(events, VoteOverridden)
        KRITHIS.put(db, [(each.key, each.version, each) for each in payloads(events, KrithiResolved)])
        SAID.put(db, [(each.key, each.version, LastVote.of(each)) for each in results])
        OVERRIDES.put(db, [(each.key, each.signature.version, each) for each in overrides])
        RULINGS.put(
            db,
            [(each.key, each.signature.version, each) for each in payloads(events, RulingMade)],
        )
        record_rules(db, events)
        record_facts(db, events)
        if merges := [event for event in events if isinstance(event.data, KrithisMerged)]:
            put_merges(db, merges)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        rules = current_rules(db) or packaged_rules()
        causes = _causes(db, events)
        for krithi_ids in in_parts(causes, self.settings.batch_size):
            for result in _news(db, krithi_ids, rules):
                yield causes[result.krithi_id].causes(result)


def _causes(db: Db, events: Sequence[AnyEvent]) -> dict[str, AnyEvent]:
    """The krithis to vote on, each with the last event that calls for it."""
    causes: dict[str, AnyEvent] = {}
    for event in events:
        match event.data:
            case RulesChanged():
                causes |= dict.fromkeys(reached_by(db, event.data, KRITHIS), event)
            # One composer's signature bears on the checks of every other's krithis.
            case ReplayRequested(document_ids=None) | FactStated(fact="signatures"):
                causes |= dict.fromkeys(KRITHIS.keys(db), event)
            case ReplayRequested(document_ids=tuple(documents)):
                causes |= dict.fromkeys(_attested_by(db, documents=set(documents)), event)
            case RulingMade(source_name=source):
                causes |= dict.fromkeys(_attested_by(db, source=source), event)
            case FactStated(kind=kind, entity_id=entity_id):
                if kind != "composer":
                    causes |= dict.fromkeys(KRITHIS.keys_mentioning(db, [entity_id]), event)
            case _:
                causes[event.subject] = event
    heirs = {
        merge.into: causes[merge.krithi_id] for merge in merges_of(db, causes) if merge.krithi_id in causes
    }
    return heirs | causes


def _attested_by(db: Db, documents: Collection[str] = (), source: str = "") -> Iterator[str]:
    for key, krithi in KRITHIS.mentioning(db, [*documents, source] if source else documents):
        if any(
            each.document_id in documents or each.record.source_name == source for each in krithi.witnesses
        ):
            yield key


def _news(db: Db, krithi_ids: Sequence[str], rules: Rules) -> Iterator[Result]:
    krithis, said, merges = KRITHIS.get(db, krithi_ids), SAID.get(db, krithi_ids), merges_of(db, krithi_ids)
    merged_into = {merge.krithi_id: merge.into for merge in merges}
    overrides = OVERRIDES.get(db, [*krithi_ids, *merged_into])
    krithis |= KRITHIS.get(db, (overrides.keys() & merged_into.keys()) - krithis.keys())
    rulings = [ruling for _, ruling in RULINGS.items(db)]
    facts = current_facts(db)
    for krithi_id in krithi_ids:
        krithi, last = krithis.get(krithi_id), said.get(krithi_id)
        version = last.version + 1 if last else 1
        result: Result
        if krithi_id in merged_into or (krithi and not krithi.witnesses):
            result = ProposalWithdrawn(
                krithi_id=krithi_id, version=version, merged_into=merged_into.get(krithi_id)
            )
        elif krithi:
            merged_in = (
                m for m in merges if m.into == krithi_id and _holds(krithi, krithis.get(m.krithi_id))
            )
            override = override_in_force(krithi_id, merged_in, overrides)
            result = StructureVoted(
                krithi_id=krithi_id,
                version=version,
                proposal=propose(krithi, rules, override, rulings, facts),
            )
        else:
            continue  # an override, or a merge into it, has come before the krithi itself
        if last is None or last.digest != LastVote.of(result).digest:
            yield result


def _holds(krithi: KrithiResolved, merged: KrithiResolved | None) -> bool:
    """An inherited override leaves with the witnesses that it was made for, whichever is heard of first."""
    witness_ids = {witness.id for witness in krithi.witnesses}
    return not (merged and merged.witnesses) or any(each.id in witness_ids for each in merged.witnesses)
