"""Asks a model about the records that the readers doubt, and about documents in which they find none."""

import hashlib
from dataclasses import replace

from pydantic import ValidationError

from grantha_contracts.record import ExtractionRecord, ReadingWarning
from grantha_extractor.extraction import Extraction
from grantha_extractor.model.grounding import Ungrounded, records_from
from grantha_extractor.model.prompts import Answer, prompt_for
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs.records import Origin
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.lines import Header, Passage, Reader
from grantha_pipeline.gemini import Reply, consult

_READER = Reader("gemini", "1", "MODEL", 0.5, "LOW")
_KEPT = ("title", "alternate_title", "composer", "ragas", "tala", "deity", "temple", "temple_location")
_ALSO_KEPT = ("variant_readings", "meanings")


class Refiner:
    """Refines one document. The readers' record is kept whenever the model fails or its answer is refused."""

    def __init__(self, settings: ExtractorSettings, replies: dict[str, str], *, ask_model: bool) -> None:
        self.failures: list[str] = []
        self._settings = settings
        self._replies = replies
        self._may_ask = ask_model and bool(settings.gemini_api_key)
        self._outage: str | None = None

    def refined(self, reading: Extraction) -> list[ExtractionRecord]:
        records = []
        for at, record in enumerate(reading.records):
            passage = reading.doubtful.get(at)
            records += self._improved(record, passage, reading.origin) if passage else [record]
        if reading.unread:
            lines = [line for passage in reading.unread for line in passage.lines]
            records += self._read(
                replace(reading.unread[0], lines=lines, is_composition=False), reading.origin
            )
        return records

    def _improved(self, record: ExtractionRecord, passage: Passage, origin: Origin) -> list[ExtractionRecord]:
        known = len(self.failures)
        first, *others = self._read(replace(passage, header=Header(record.title)), origin) or [record]
        if first is record:
            warnings = (ReadingWarning(code="model-failed", message=text) for text in self.failures[known:])
            return [record.but(warnings=(*record.warnings, *warnings))]
        kept = {field: getattr(record, field) or getattr(first, field) for field in _KEPT}
        # The model may have cut the sections anew, so ragas and notes no longer point at one.
        kept["ragas"] = tuple(raga.but(section=None, line=None) for raga in kept["ragas"])
        for field in _ALSO_KEPT:
            kept[field] = tuple(note.but(section_order=None) for note in getattr(record, field))
        return [first.but(**kept, inferred=record.inferred), *others]

    def _read(self, passage: Passage, origin: Origin) -> list[ExtractionRecord]:
        text = "\n".join(clean(line.text) for line in passage.lines)
        try:
            reply = self._reply(prompt_for(passage.reader.method), text) if text.strip() else None
            if reply is not None:
                return records_from(Answer.model_validate_json(reply), passage, _READER, origin)
        except ValidationError:
            self.failures.append("the model's reply was not in the form asked for")
        except (Ungrounded, ConnectionError) as failure:
            self.failures.append(str(failure))
        return []

    def _reply(self, prompt: str, text: str) -> str | None:
        """The stored reply, or a new one. A replay finds it whichever model is set by then."""
        key = hashlib.sha256(f"{prompt}\0{text}".encode()).hexdigest()
        if key not in self._replies and self._may_ask:
            if len(text) > (most := self._settings.gemini_max_characters):
                raise ConnectionError(f"the text is too long for the model ({most:,} characters at most)")
            reply = self._ask(prompt, text)
            self._replies[key] = reply.text.encode(errors="replace").decode().replace("\0", "")
            self._replies |= {f"{key}.modelVersion": reply.model_version} if reply.model_version else {}
        return self._replies.get(key)

    def _ask(self, prompt: str, text: str) -> Reply:
        """After one failure the document's other requests are not tried."""
        if self._outage:
            raise ConnectionError(self._outage)
        try:
            return consult(self._settings, prompt, text, Answer, self._settings.gemini_timeout_seconds)
        except ConnectionError as failure:
            self._outage = str(failure)
            raise
