"""The extractor."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from grantha_carnatic._pages import Pages
from grantha_carnatic._sources import UNKNOWN_SOURCE, packaged_rules
from grantha_contracts.events.extraction import (
    ExtractionCancelled,
    ExtractionCompleted,
    ExtractionFailed,
    ExtractionRequested,
    KrithiExtracted,
)
from grantha_contracts.events.fetching import Blob, SourceFetched
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.payload import Payload
from grantha_contracts.record import ExtractionRecord
from grantha_extractor import _state as state
from grantha_extractor._extractor import Extractor
from grantha_extractor._formats.document import Document, Unreadable
from grantha_extractor._formats.progress import listening
from grantha_extractor._listings import contradictions, with_listings
from grantha_extractor._settings import ExtractorSettings
from grantha_extractor._witnesses import all_that_was_imported, changes, witnesses_of
from grantha_pipeline._batches import is_cancelled, park_or_wake_jobs, record_batches
from grantha_pipeline._retractions import record_retractions, retracted_among
from grantha_pipeline._rules import current_rules, record_rules
from grantha_runtime import _jobs as jobs
from grantha_runtime._blobs import BlobDamaged
from grantha_runtime._database import Db
from grantha_runtime._service import AnyEvent, Finish, Service

_ENVELOPE_BYTES = 2048
_BRIEF_BYTES = 128 * 1024


class ExtractorService(Service):
    name = "extractor"
    slow = (SourceFetched, ExtractionRequested, DocumentRetracted, DocumentMoved)
    asks_model = True

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        state.record(db, events)
        record_rules(db, events)
        record_batches(db, events)
        record_retractions(db, events)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        park_or_wake_jobs(db, self.name, events)
        for event in events:
            if isinstance(event.data, ReplayRequested):
                for document_id in state.document_ids(db, event.data.document_ids):
                    yield event.causes(ExtractionRequested(document_id=document_id))

    def work(self, db: Db, event: AnyEvent) -> Finish:
        is_replay = not isinstance(event.data, SourceFetched)
        if not is_replay and is_cancelled(db, self.name, event):
            return lambda _: [
                ExtractionCancelled(document_id=event.subject, fetch_version=event.data.version)
            ]
        if not (fetches := state.fetches(db, event.subject)):
            return lambda _: []
        # The latest bytes, even for a retried dead letter: old ones must not replace newer ones.
        fetch = all_that_was_imported(fetches)
        fetch = fetch if is_replay else fetch.but(pages=event.data.pages)
        if move := state.MOVES.one(db, event.subject):
            fetch = fetch.but(source_name=move.source_name)
        last = state.RUNS.one(db, event.subject) or state.LastRun()
        if retracted_among(db, [event.subject]):
            was = getattr(last.outcome, "source_name", fetch.source_name or UNKNOWN_SOURCE)
            return partial(_all_withdrawn, fetch, move.source_name if move else was, last, is_replay)
        replies = json.loads(self.blobs.get(last.model_replies)) if last.model_replies else {}
        result: Sequence[ExtractionRecord] | str
        try:
            with listening(partial(_note_progress, db, event)):
                result = self._read(db, fetch, replies, ask_model=self.asks_model and not is_replay)
        except (Unreadable, BlobDamaged) as failure:
            result = str(failure)
        recorded = self.blobs.put(json.dumps(replies, sort_keys=True).encode()) if replies else None
        return partial(_outputs, fetch, result, recorded, last if is_replay else state.LastRun())

    def is_brief(self, db: Db, event: AnyEvent) -> bool:
        if isinstance(event.data, SourceFetched):
            return event.data.blob.size <= _BRIEF_BYTES and not (self.asks_model and self._has_model)
        return all(each.blob.size <= _BRIEF_BYTES for each in state.fetches(db, event.subject))

    def close(self) -> None:
        if extractor := self.__dict__.pop("_extractor", None):
            extractor.close()

    def _read(
        self, db: Db, fetch: SourceFetched, replies: dict[str, str], *, ask_model: bool
    ) -> list[ExtractionRecord]:
        data = self.blobs.get(fetch.blob)
        document = Document(
            data, fetch.url, fetch.source_name, Pages.parse(fetch.pages), fetch.content_type, fetch.columns
        )
        rules = current_rules(db) or packaged_rules()
        records = self._extractor.extract(document, rules, replies, ask_model=ask_model)
        records = with_listings(records, fetch.listings)
        limit = self.settings.max_event_bytes
        for record in records:
            if len(record.model_dump_json().encode()) + _ENVELOPE_BYTES > limit:
                raise Unreadable(
                    f"the composition on page {record.first_page} is larger than "
                    f"GRANTHA_MAX_EVENT_BYTES ({limit})"
                )
        return records

    @cached_property
    def _has_model(self) -> bool:
        return bool(ExtractorSettings().gemini_api_key)

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor()


def _note_progress(db: Db, event: AnyEvent, done: int, total: int) -> None:
    jobs.note_progress(db, ExtractorService.name, event, f"OCR is at page {done} of {total}")


def _all_withdrawn(
    fetch: SourceFetched, source: str, last: state.LastRun, is_replay: bool, db: Db
) -> list[Payload]:
    said = last.outcome
    if (
        is_replay
        and isinstance(said, ExtractionCompleted)
        and said.is_retracted
        and said.source_name == source
    ):
        return []
    outcome = ExtractionCompleted(
        document_id=fetch.document_id,
        version=state.next_version(db, fetch.document_id),
        url=fetch.url,
        source_name=source,
        blob=fetch.blob,
        witness_ids=(),
        withdrawn_ids=tuple(state.known_witnesses(db, fetch.document_id)),
        model_replies=last.model_replies,
        is_retracted=True,
    )
    return [outcome]


def _outputs(
    fetch: SourceFetched,
    result: Sequence[ExtractionRecord] | str,
    replies: Blob | None,
    repeats: state.LastRun,
    db: Db,
) -> list[Payload]:
    """A run that only `repeats` the last one says nothing."""
    document_id, version = fetch.document_id, state.next_version(db, fetch.document_id)
    outputs: list[Payload] = []
    outcome: ExtractionCompleted | ExtractionFailed
    if isinstance(result, str):
        outcome = ExtractionFailed(
            document_id=document_id, version=version, url=fetch.url, blob=fetch.blob, reason=result
        )
        is_repeat = isinstance(repeats.outcome, ExtractionFailed) and repeats.outcome.reason == result
    else:
        known = state.known_witnesses(db, document_id)
        change = changes(known, witnesses_of(document_id, result, known), Pages.parse(fetch.pages))
        outputs += [
            KrithiExtracted(document_id=document_id, version=version, witness=w) for w in change.changed
        ]
        outcome = ExtractionCompleted(
            document_id=document_id,
            version=version,
            url=fetch.url,
            source_name=result[0].source_name,
            blob=fetch.blob,
            pages=fetch.pages,
            witness_ids=change.found,
            withdrawn_ids=change.withdrawn,
            changed_ids=tuple(witness.id for witness in change.changed),
            contradictions=contradictions(result),
            first_pages=tuple(record.first_page for record in result),
        )
        is_repeat = isinstance(repeats.outcome, ExtractionCompleted) and not (outputs or change.withdrawn)
    return [] if is_repeat else [*outputs, outcome.but(model_replies=replies)]
