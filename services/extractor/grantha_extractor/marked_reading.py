"""Reads the versions of one stored document, with its marks and its source's habits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grantha_carnatic.documents.pages import Pages
from grantha_contracts.events.fetching import Blob, SourceFetched
from grantha_contracts.marks import Habit, Mark, Marking
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.draft import Draft
from grantha_extractor.formats.detection import has_pages
from grantha_extractor.formats.document import Document, NoComposition
from grantha_extractor.kept_drafts import Drafts
from grantha_extractor.marks.anchors import Anchoring
from grantha_extractor.marks.placing import placed


@dataclass
class MarkedReading:
    drafts: Drafts
    marking: Marking
    habits: Mapping[str, tuple[Habit, ...]]
    """By source. A saved page's source is only known once the page has been parsed."""
    is_afresh: bool
    """Whether OCR is to run again, although a draft is kept."""
    lost: dict[Blob, list[Mark]] = field(default_factory=dict)
    """For each version that has been read, the marks whose lines it lacks."""

    def records(
        self, fetch: SourceFetched, data: bytes, replies: dict[str, str], *, ask_model: bool
    ) -> list[ExtractionRecord]:
        """Raises only `Unreadable`."""
        document, draft = document_of(fetch, data), None
        marking = self.marking
        if marking.marks or self.habits or has_pages(data):
            draft = self.drafts.of(fetch.document_id, document, afresh=self.is_afresh)
            marking = marking.but(habits=self.habits.get(draft.source.name, ()))
            self.lost[fetch.blob] = self._lost_in(draft)
        try:
            return self.drafts.extractor.extract(
                replace(document, marking=marking),
                self.drafts.rules,
                replies,
                ask_model=ask_model,
                draft=draft,
            )
        except NoComposition as error:
            if len(marking.marks) > len(self.lost.get(fetch.blob, ())):
                raise NoComposition("with its marks, it has no composition") from error
            raise

    def _lost_in(self, draft: Draft) -> list[Mark]:
        lines = draft.lines if self.marking.marks else []
        return placed(lines, Anchoring(lines), self.marking.marks, ()).lost


def document_of(fetch: SourceFetched, data: bytes) -> Document:
    pages = Pages.parse(fetch.pages)
    return Document(data, fetch.url, fetch.source_name, pages, fetch.content_type, fetch.columns)
