"""The enricher: what can be added to a proposal without a further source."""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from grantha_carnatic.names.temples import temples_with
from grantha_carnatic.text.generating import GENERATION, Generated, generate_scripts, original_of
from grantha_contracts.composition import Composition
from grantha_contracts.events.facts import FactStated
from grantha_contracts.events.judgements import TempleDefined
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.spelling import WordRuled
from grantha_contracts.events.voting import (
    AdviceGiven,
    AdviceRequested,
    KrithiEnriched,
    ProposalWithdrawn,
    StructureVoted,
)
from grantha_contracts.lore import Temple
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_enricher import advice
from grantha_enricher.said import LastEnrichment
from grantha_enricher.suggestions import has_blanks, suggestions_for
from grantha_enricher.temple import Temples
from grantha_pipeline import gemini
from grantha_pipeline.facts import current_facts, record_facts
from grantha_pipeline.spellings import current_spellings, record_spellings
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, Finish, NotYet, Service, in_parts, payloads
from grantha_runtime.storage.database import Db


class _Proposed(Model):
    composition: Composition | None
    """Null once the proposal is withdrawn."""
    is_lyric_public: bool = False


_KRITHIS = Latest("krithis", _Proposed)
_ENRICHMENTS = Latest("enrichments", LastEnrichment)
_TEMPLES = Latest("temples", Temple)
_ADVICE = Latest("advice", AdviceGiven)
_OF_LORE = (TempleDefined, FactStated)
"""These change no script, so a krithi's scripts are made again only if its deity, temple or tags change."""


class Enricher(Service):
    name = "enricher"
    slow = (AdviceRequested,)
    exclusive = (TempleDefined, FactStated, WordRuled)
    asks_model = True

    def __post_init__(self) -> None:
        self._model = gemini.GeminiSettings()
        self._quiet_until = 0.0

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        votes = [event.data for event in events if isinstance(event.data, StructureVoted | ProposalWithdrawn)]
        _KRITHIS.put(db, [(vote.key, vote.version, _proposed(vote)) for vote in votes])
        said = map(LastEnrichment.of, payloads(events, KrithiEnriched))
        _ENRICHMENTS.put(db, [(each.krithi_id, each.version, each) for each in said])
        _ADVICE.put(db, [(each.question, 1, each) for each in payloads(events, AdviceGiven)])
        defined = payloads(events, TempleDefined)
        _TEMPLES.put(db, [(each.temple.id, each.signature.version, each.temple) for each in defined])
        record_facts(db, events)
        record_spellings(db, events)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        causes: dict[str, AnyEvent] = {}
        if defined := [event for event in events if isinstance(event.data, TempleDefined)]:
            causes = dict.fromkeys(_KRITHIS.keys(db), defined[-1])
        others = (event for event in events if not isinstance(event.data, TempleDefined))
        for event in sorted(others, key=lambda each: not isinstance(each.data, _OF_LORE)):  # the last counts
            causes |= dict.fromkeys(_concerned(db, event), event)
        for krithi_ids in in_parts(causes, self.settings.batch_size):
            for output in self._news(db, {key: causes[key].data for key in krithi_ids}):
                cause = causes[output.key]
                # Only a new proposal asks, so that a replay calls nothing and its dry run is exact.
                if isinstance(cause.data, StructureVoted) or not isinstance(output, AdviceRequested):
                    yield cause.causes(output)

    def work(self, db: Db, event: AnyEvent) -> Finish:
        """A failure is tried again, and then becomes a dead letter. No import waits for a quota."""
        asked: AdviceRequested = event.data
        krithi = _KRITHIS.one(db, asked.krithi_id)
        composition = krithi.composition if krithi and krithi.is_lyric_public else None
        if not (composition and self._may_ask and advice.fingerprint(composition) == asked.question):
            return lambda _: []
        if known := _ADVICE.one(db, asked.question):
            return lambda _: [known.but(krithi_id=asked.krithi_id)]
        if (quiet := self._quiet_until - time.monotonic()) > 0:
            raise NotYet(quiet, parked=True)
        try:
            asking = advice.prompt(_temples(db)), advice.question(composition), advice.Advice
            reply = gemini.consult(self._model, *asking, patience=self._model.gemini_retry_seconds)
        except gemini.RateLimited as limit:
            self._quiet_until = time.monotonic() + limit.seconds
            raise NotYet(limit.seconds, parked=True) from limit
        model = {"model": self._model.gemini_model, "model_version": reply.model_version}
        return lambda _: [AdviceGiven(**dict(asked) | model, reply=reply.text[:20_000])]

    @property
    def _may_ask(self) -> bool:
        return self.asks_model and bool(self._model.gemini_api_key)

    def _news(self, db: Db, causes: Mapping[str, Payload]) -> Iterator[Payload]:
        said, temples, facts = _ENRICHMENTS.get(db, causes), _temples(db), current_facts(db)
        krithis = _KRITHIS.get(db, causes)
        live = {key: it.composition for key, it in krithis.items() if it.composition}
        questions = {key: advice.fingerprint(composition) for key, composition in live.items()}
        replies = {question: each.reply for question, each in _ADVICE.get(db, questions.values()).items()}
        spellings = current_spellings(db)
        for key, cause in causes.items():
            last = said.get(key)
            lore = (
                suggestions_for(live[key], temples, replies.get(questions[key]), facts)
                if key in live
                else None
            )
            if isinstance(cause, _OF_LORE) and (last.has(lore) if last else not lore):
                continue
            variants, notes, words, made_from = (
                generate_scripts(live[key], spellings) if key in live else Generated()
            )
            version = last.version + 1 if last else 1
            enrichment = KrithiEnriched(
                krithi_id=key, version=version, lyric_variants=variants, notes=notes, lore=lore, words=words
            )
            if variants:
                enrichment = enrichment.but(generation=GENERATION, made_from=made_from)
            if last and isinstance(cause, WordRuled):
                enrichment = enrichment.but(respells=last.respells or last.version)
            if _is_news(enrichment, last):
                yield enrichment
            may_ask = self._may_ask and key in live and krithis[key].is_lyric_public
            if may_ask and has_blanks(lore) and questions[key] not in replies:
                yield AdviceRequested(krithi_id=key, question=questions[key])


def _is_news(enrichment: KrithiEnriched, last: LastEnrichment | None) -> bool:
    if last:
        return LastEnrichment.of(enrichment).digest != last.digest
    return enrichment != KrithiEnriched(krithi_id=enrichment.krithi_id, version=enrichment.version)


def _proposed(vote: StructureVoted | ProposalWithdrawn) -> _Proposed:
    if not isinstance(vote, StructureVoted):
        return _Proposed(composition=None)
    composition = vote.proposal.composition
    return _Proposed(
        composition=composition.but(notation=(), meanings=composition.meanings[:1]),
        is_lyric_public=vote.proposal.is_lyric_public,
    )


def _concerned(db: Db, event: AnyEvent) -> list[str]:
    match event.data:
        case ReplayRequested():
            return _replayed(db, event.data)
        case WordRuled():
            return [*_with_word(db, event.data)]
        case FactStated(fact=fact, entity_id=composer_id):
            is_a_clue = fact in ("signatures", "deity")
            return _KRITHIS.keys_mentioning(db, [composer_id]) if is_a_clue else []
    return [event.subject]


def _with_word(db: Db, ruling: WordRuled) -> Iterator[str]:
    for keys in in_parts(_ENRICHMENTS.keys_mentioning(db, [ruling.word]), 200):
        for key, krithi in sorted(_KRITHIS.get(db, keys).items()):
            lyric = krithi.composition and original_of(krithi.composition)
            if lyric and lyric.language == ruling.language:
                yield key


def _replayed(db: Db, replay: ReplayRequested) -> list[str]:
    if replay.document_ids is None:
        return _KRITHIS.keys(db)
    documents = set(replay.document_ids)
    return [
        key
        for key, krithi in _KRITHIS.mentioning(db, documents)
        if krithi.composition and any(each.document_id in documents for each in krithi.composition.witnesses)
    ]


def _temples(db: Db) -> Temples:
    return _table(tuple(body for (body,) in db.execute("SELECT body FROM temples ORDER BY key")))


@lru_cache(1)
def _table(defined: tuple[bytes, ...]) -> Temples:
    return Temples(temples_with(map(Temple.model_validate_json, defined)))
