"""The log without the text of some retracted documents.

A krithi that such a document attested keeps its present state and loses its history, except for those
revisions in the canon that don't cite the document. Only the checksum of an erased file stays, so that the
file is refused if it is imported again. Nothing else is touched.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from grantha_carnatic.editing import basis_of, edited, remade, stranded
from grantha_carnatic.editing.borrowing import keeps_words_of
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.envelope import new_event, parse_event
from grantha_contracts.events.audits import AuditCompleted
from grantha_contracts.events.canon import CanonPublished, CanonWithdrawn
from grantha_contracts.events.extraction import ExtractionCompleted, ExtractionFailed, KrithiExtracted
from grantha_contracts.events.fetching import FetchCancelled, ImportRequested, SourceFetched
from grantha_contracts.events.marking import DocumentDescribed, LineMarked, SourceTaught
from grantha_contracts.events.operations import EventDeadLettered, RetryRequested
from grantha_contracts.events.resolution import KrithiResolved
from grantha_contracts.events.retraction import EventErased
from grantha_contracts.events.review import DecisionRefused, DecisionSubmitted, StandingEvent
from grantha_contracts.events.voting import AdviceGiven, KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_contracts.marks import Habit
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_contracts.standing import Footing, Standing
from grantha_contracts.topics import TOPIC_OF
from grantha_runtime.errors import Misconfigured
from grantha_runtime.log import Message
from grantha_runtime.storage.blobs import BlobDamaged, Blobs

_ID = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SHORTEST_LINE = 12  # a shorter line may occur in any source
_OF_A_DOCUMENT = (
    *(ImportRequested, KrithiExtracted, ExtractionCompleted, ExtractionFailed),
    *(LineMarked, DocumentDescribed),
)


class Erasure:
    def __init__(self, ids: Collection[str], log: Iterable[Message], blobs: Blobs) -> None:
        """`ids` are those of the documents to erase and of their witnesses. `log` has votes and reviews."""
        self._ids, self._blobs = {each.encode() for each in ids}, blobs
        self._krithis: set[str] = set()
        self._proposed: dict[str, Composition] = {}
        self._theirs: dict[str, set[str]] = defaultdict(set)
        self._others: dict[str, set[str]] = defaultdict(set)
        self._meanings: dict[str, dict[bool, set[str]]] = defaultdict(lambda: defaultdict(set))
        """The texts of meanings, by krithi and then by whether their source is to be erased."""
        self._last_version: dict[str, int] = {}
        merges: list[set[str]] = []
        for message in log:
            data = parse_event(message.value).data
            if isinstance(data, ProposalWithdrawn) and data.merged_into:
                merges.append({data.krithi_id, data.merged_into})
            if self._rests_on_them(data, message.value):
                self._krithis.add(data.key)
            if isinstance(data, StructureVoted):
                self._sort_lines(data.key, data.proposal.composition)
            if isinstance(data, StandingEvent):
                self._last_version[data.key] = max(data.version, self._last_version.get(data.key, 0))
        # Merged krithis are judged from each other's journals, so they lose them together.
        while joined := [pair for pair in merges if len(pair & self._krithis) == 1]:
            self._krithis.update(*joined)

    def __call__(self, message: Message) -> Message:
        if message.topic == "receipts":
            return message
        event = parse_event(message.value)
        if (data := self._kept(event.data, self._rests_on_them(event.data, message.value))) is event.data:
            return message
        data = data or EventErased(event_type=event.type, subject=event.subject)
        same = {name: getattr(event, name) for name in ("id", "time", "causationid", "traceparent")}
        return Message(
            TOPIC_OF[data.TYPE], message.key, new_event(data, event.correlationid).but(**same).to_json()
        )

    def _rests_on_them(self, data: Payload, message: bytes) -> bool:
        """Whether the event draws on an erased witness. Naming one as a possible duplicate is harmless."""
        match data:
            case _ if not self._cites(message):
                return False
            case KrithiResolved():
                return any(each.id.encode() in self._ids for each in data.witnesses)
            case StructureVoted():
                return self._is_citing(data.proposal.composition)
            case StandingEvent():
                return any(map(self._is_citing, [data.standing.but(review=None), *data.records.values()]))
        return True

    def _sort_lines(self, krithi_id: str, record: Composition) -> None:
        self._proposed[krithi_id] = record
        for meaning in record.meanings:
            self._meanings[krithi_id][self._is_citing(meaning.attribution)].add(meaning.text)
        for variant in record.lyric_variants:
            is_theirs = (variant.attribution.witness_id or "").encode() in self._ids
            if is_theirs:
                self._theirs[krithi_id].update(
                    line for line in _lines(variant) if len(line) >= _SHORTEST_LINE
                )
            else:
                self._others[krithi_id].add(" ".join(_lines(variant)))

    def _repeats_them(self, krithi_id: str, record: Composition | None) -> bool:
        """Whether a curator's edit repeats a line or a meaning that only the erased documents gave."""
        meanings = self._meanings[krithi_id]
        theirs = meanings[True] - meanings[False]
        corrected = (each.text for each in record.meanings if each.attribution.curator) if record else ()
        if any(keeps_words_of(text, original) for text in corrected for original in theirs):
            return True
        if not (record and krithi_id in self._theirs):
            return False
        shown = " ".join(line for variant in record.lyric_variants for line in _lines(variant))
        others = "\n".join(self._others[krithi_id])
        return any(line in shown and line not in others for line in self._theirs[krithi_id])

    def _kept(self, data: Payload, cites: bool) -> Payload | None:
        is_touched = data.key in self._krithis
        match data:
            case CanonPublished() if cites or self._repeats_them(data.key, data.composition):
                return CanonWithdrawn(
                    krithi_id=data.krithi_id, revision=data.revision, reason="it was erased"
                )
            case StandingEvent() if is_touched:
                is_last = data.version == self._last_version[data.key]
                unjournaled = data.but(entered=None, records={}, decision=None, last_decision=None)
                return unjournaled.but(standing=self._cleared(data.key, data.standing)) if is_last else None
            case DecisionSubmitted() if is_touched:
                return data.but(changes=tuple(each.but(value=None) for each in data.changes))
            case DecisionRefused() | AdviceGiven() if is_touched:
                return None
            case SourceFetched() if cites:
                return FetchCancelled(document_id=data.document_id, erased_checksum=data.blob.checksum)
            case SourceTaught() if cites:
                return data.but(habits=tuple(each for each in data.habits if not _quotes(each)))
            case AuditCompleted():
                return data.but(findings=None) if data.findings else data
            case EventDeadLettered() | RetryRequested():
                return None if self._holds_text(data) else data
        has_text = isinstance(data, (*_OF_A_DOCUMENT, KrithiResolved, StructureVoted, KrithiEnriched))
        return None if cites and has_text else data

    def _cleared(self, krithi_id: str, standing: Standing) -> Standing:
        """The review status without edits of erased words, and without erased text that an undo would use."""
        if self._is_citing(standing.accepted):
            raise Misconfigured(
                f"Krithi {krithi_id} still rests on what is to be erased. Decide its review first."
            )
        proposed = None if self._is_citing(self._proposed.get(krithi_id)) else self._proposed.get(krithi_id)
        record = basis_of(standing, proposed) or standing.edited
        if self._repeats_them(krithi_id, standing.edited):
            raise Misconfigured(
                f"An edit of krithi {krithi_id} repeats text that is to be erased. Revert that edit first."
            )
        edits = remade(record, standing.edits) if record else ()
        shown = filter(None, (record, standing.accepted))
        if any(edited(each, edits) != edited(each, standing.edits) for each in shown):
            raise Misconfigured(
                f"The edits of krithi {krithi_id} rest on what is to be erased. Revert them first."
            )
        review = standing.review
        if review and standing.edits and (not record or stranded(record, standing.edits)):
            review = review.but(reasons=("its edits lost their text",))
        return standing.but(
            edits=edits,
            review=review,
            enrichment=None if self._is_citing(standing.enrichment) else standing.enrichment,
            before_retraction=None,
            before_merge=standing.before_merge and self._uncited(standing.before_merge),
            absorptions=tuple(each.but(before=self._uncited(each.before)) for each in standing.absorptions),
        )

    def _uncited(self, earlier: Footing) -> Footing:
        return Footing(state="in_review") if self._is_citing(earlier) else earlier

    def _holds_text(self, letter: EventDeadLettered | RetryRequested) -> bool:
        try:
            return self._cites(self._blobs.get(letter.message))
        except BlobDamaged:
            return False

    def _is_citing(self, part: Model | None) -> bool:
        return bool(part and self._cites(part.model_dump_json().encode()))

    def _cites(self, text: bytes) -> bool:
        return not self._ids.isdisjoint(_ID.findall(text))


def _quotes(habit: Habit) -> bool:
    """Whether it holds words of the lines that it was learnt from."""
    from grantha_extractor.marks.traits import worded  # some images that make backups have no parser

    return bool(habit.value_after or habit.value_before) or any("“" in worded(each) for each in habit.traits)


def _lines(variant: AttestedVariant) -> list[str]:
    texts = (*(each.text for each in variant.sections), *variant.unplaced)
    return [" ".join(line.split()) for text in texts for line in text.split("\n")]
