"""One run over a document: reading its versions, and saying what changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from grantha_carnatic.documents.pages import Pages
from grantha_contracts.events.extraction import ExtractionCompleted, ExtractionFailed, KrithiExtracted
from grantha_contracts.events.fetching import SourceFetched
from grantha_contracts.events.marking import mark_id
from grantha_contracts.marks import Mark
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.formats.document import NoComposition, Unreadable
from grantha_extractor.listings import contradictions
from grantha_extractor.witnesses import Works, fingerprint
from grantha_runtime.storage.blobs import BlobDamaged

_TITLES_NAMED = 5


@dataclass
class DocumentRun:
    works: Works
    asked: SourceFetched
    """The version and pages that the outcome reports on."""
    source_name: str
    is_import: bool
    scope: Pages
    """The pages that this run covers. A witness that starts on another page is left as it is."""
    remarks: list[str] = field(default_factory=list)
    is_for_marks: bool = False
    """If so, a version that has no composition has lost its songs to the change of marks."""
    lost_marks: Sequence[Mark] = ()
    _found: dict[int, ExtractionRecord] = field(default_factory=dict)
    """The asked version's records on the asked pages, by the number of their work."""
    _failures: dict[str | None, str] = field(default_factory=dict)
    _emptied: set[str] = field(default_factory=set)
    _has_read: bool = False

    def read(
        self, versions: Sequence[SourceFetched], reader: Callable[[SourceFetched], list[ExtractionRecord]]
    ) -> None:
        """Reads versions, newest first. An import stops once no song is missing, and a replay reads all."""
        is_past_the_asked = False
        for version in versions:
            if self.is_import and is_past_the_asked and not self.works.missing():
                return
            is_asked = version.blob == self.asked.blob
            is_past_the_asked |= is_asked
            try:
                records = reader(version)
            except (Unreadable, BlobDamaged) as failure:
                self._failures[version.blob.checksum] = str(failure)
                if self.is_for_marks and isinstance(failure, NoComposition):
                    self._emptied.add(version.blob.checksum)
                if is_asked and self.is_import:
                    return
                continue
            pages = Pages() if version.pages == self.asked.pages else Pages.parse(self.asked.pages)
            if is_asked and not any(each.first_page in pages for each in records):
                self._failures[version.blob.checksum] = f"no composition begins on page {self.asked.pages}"
                return
            numbered = dict(zip(self.works.add(records), records, strict=True))
            if is_asked:
                self._found = {work: each for work, each in numbered.items() if each.first_page in pages}
                if barren := sum(it.code == "no-lyric" for each in records for it in each.warnings):
                    self.remarks.append(f"{barren} of its passages had no lyric, and gave no witness")
            if not self._has_read:
                self.source_name, self._has_read = records[0].source_name, True

    def outputs(self, version: int) -> tuple[list[KrithiExtracted], ExtractionCompleted | ExtractionFailed]:
        asked, known = self.asked, self.works.known
        witnesses = self.works.witnesses()
        missing = {own: song for own, song in self.works.missing().items() if song.first_page in self.scope}
        # A version that can't be read now is no evidence that its songs are gone.
        unread = self._failures.keys() - self._emptied
        withdrawn = sorted(own for own, song in missing.items() if song.checksum not in unread)
        changed = [
            KrithiExtracted(document_id=asked.document_id, version=version, witness=each)
            for each in witnesses
            if not (
                (was := known.get(each.id)) and was.is_live and was.fingerprint == fingerprint(each.record)
            )
        ]
        if asked.blob.checksum in self._failures and (self.is_import or not (changed or withdrawn)):
            return [], self._failure(version)
        kept = {
            each.id: each.record.title or ""
            for each in witnesses
            if self._found and each.record.checksum != asked.blob.checksum
        } | {own: song.title for own, song in missing.items() if own not in withdrawn}
        for work in self._found:
            kept.pop(witnesses[work].id, None)
        return changed, ExtractionCompleted(
            document_id=asked.document_id,
            version=version,
            url=asked.url,
            source_name=self.source_name,
            blob=asked.blob,
            pages=asked.pages,
            witness_ids=tuple(witnesses[work].id for work in self._found),
            withdrawn_ids=tuple(withdrawn),
            changed_ids=tuple(each.witness.id for each in changed),
            contradictions=contradictions(list(self._found.values())),
            first_pages=tuple(each.first_page for each in self._found.values()),
            kept_ids=tuple(kept),
            remarks=(
                *self.remarks,
                *([_on_what_is_kept(list(kept.values()))] if kept else ()),
                *([_on_lost_marks(self.lost_marks)] if self.lost_marks else ()),
            ),
            lost_marks=tuple(map(mark_id, self.lost_marks)),
        )

    def failure_after(self, outcome: ExtractionCompleted | ExtractionFailed) -> list[ExtractionFailed]:
        """A document that marks have left without a song loses its witnesses, and then counts as failed."""
        if isinstance(outcome, ExtractionFailed) or self.asked.blob.checksum not in self._emptied:
            return []
        return [self._failure(outcome.version + 1)]

    def _failure(self, version: int) -> ExtractionFailed:
        asked = self.asked
        reason = self._failures[asked.blob.checksum]
        return ExtractionFailed(
            document_id=asked.document_id, version=version, url=asked.url, blob=asked.blob, reason=reason
        )


def _on_lost_marks(marks: Sequence[Mark]) -> str:
    named = ", ".join(f"“{each.line.words[:60]}” ({each.role})" for each in marks[:_TITLES_NAMED])
    more = f" and {len(marks) - _TITLES_NAMED} more" if len(marks) > _TITLES_NAMED else ""
    lines = "1 marked line is" if len(marks) == 1 else f"{len(marks)} marked lines are"
    return f"{lines} gone from it: {named}{more}"


def _on_what_is_kept(titles: Sequence[str]) -> str:
    named = ", ".join(title[:60] or "one without a title" for title in titles[:_TITLES_NAMED])
    more = f" and {len(titles) - _TITLES_NAMED} more" if len(titles) > _TITLES_NAMED else ""
    songs = (
        "1 song that this version lacks is"
        if len(titles) == 1
        else f"{len(titles)} songs that this version lacks are"
    )
    return (
        f"{songs} kept from an earlier version: {named}{more}. "
        "To withdraw what is kept: grantha retract --document DOCUMENT --earlier-versions --reason WHY"
    )
