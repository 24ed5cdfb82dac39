"""The entry point: a document's bytes become extraction records, or an `Unreadable` that says why not."""

from contextlib import AbstractContextManager
from functools import partial

from grantha_contracts.marks import Mark
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.rules import Rules
from grantha_extractor.draft import Draft, draft_of
from grantha_extractor.extraction import NO_COMPOSITION, read
from grantha_extractor.formats.document import Document, NoComposition, refuse_past
from grantha_extractor.model.asking import advised, ask
from grantha_extractor.model.questions import questions_in
from grantha_extractor.sandbox import Sandbox
from grantha_extractor.settings import ExtractorSettings


class Extractor(AbstractContextManager["Extractor"]):
    """Reads documents in a child process, which it keeps until it is closed. Use one for each thread."""

    def __init__(self, settings: ExtractorSettings | None = None) -> None:
        self._settings = settings or ExtractorSettings()
        self._sandbox = Sandbox()

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._sandbox.close()

    def extract(
        self,
        document: Document,
        rules: Rules,
        replies: dict[str, str] | None = None,
        *,
        ask_model: bool = True,
        draft: Draft | None = None,
    ) -> list[ExtractionRecord]:
        """At least one record, in the document's order. Raises only `Unreadable`.

        `replies` holds the model's replies by a key of their request. One that is there is used, and a
        new one is added, even if the document then fails. Without `ask_model`, no call is made.
        `draft` is the document's own, if it is at hand.
        """
        settings = self._settings
        refuse_past(settings, "max_document_bytes", len(document.data), "bytes")
        call = partial(self._sandbox.call, seconds=settings.max_document_seconds)
        replies, may_ask = {} if replies is None else replies, ask_model and settings.gemini_api_key
        suggested: list[Mark] = []
        if replies or may_ask:
            draft = draft or self.draft(document, rules)
            questions = call(questions_in, draft, document.marking)
            failures = ask([it for it in questions if may_ask and it.may_be_sent], replies, settings)
            draft, suggested = call(advised, draft, questions, replies, failures)
        if not (records := call(read, document, rules, settings, draft, suggested).records):
            raise NoComposition(NO_COMPOSITION)
        return records

    def draft(self, document: Document, rules: Rules) -> Draft:
        """The document's lines, as they are read without marks. Raises only `Unreadable`."""
        settings = self._settings
        refuse_past(settings, "max_document_bytes", len(document.data), "bytes")
        return self._sandbox.call(draft_of, document, rules, settings, seconds=settings.max_document_seconds)


def read_document(
    document: Document, rules: Rules, settings: ExtractorSettings | None = None
) -> list[ExtractionRecord]:
    """The readers alone, in this process and without a model: for tests and benchmarks."""
    settings = settings or ExtractorSettings()
    refuse_past(settings, "max_document_bytes", len(document.data), "bytes")
    records = read(document, rules, settings).records
    if not records:
        raise NoComposition(NO_COMPOSITION)
    return records
