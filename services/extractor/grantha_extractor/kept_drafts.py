"""Keeps the drafts of PDFs and images, so that a mark never has OCR run again."""

import hashlib
import shutil
from dataclasses import dataclass, replace

from grantha_carnatic.documents.sources import source_of
from grantha_contracts.rules import Rules
from grantha_extractor.draft import Draft
from grantha_extractor.edition import edition_of_readers
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.detection import has_pages
from grantha_extractor.formats.document import Document
from grantha_runtime.storage.database import Db

_KEEP = """INSERT INTO drafts (document_id, checksum, reading, body) VALUES (%s, %s, %s, %b)
           ON CONFLICT (document_id, checksum)
           DO UPDATE SET (reading, kept_at, body) = (excluded.reading, excluded.kept_at, excluded.body)"""
_FORGET_ABANDONED = """DELETE FROM drafts WHERE kept_at < now() - interval '30 days'
                       AND NOT EXISTS (SELECT FROM wanted_fetches WHERE document_id = drafts.document_id)"""


@dataclass(frozen=True)
class Drafts:
    db: Db
    """It has the extractor's schema."""
    extractor: Extractor
    rules: Rules

    def of(self, document_id: str, document: Document, *, afresh: bool = False) -> Draft:
        """The kept draft, unless there is none or it is wanted `afresh`. Raises only `Unreadable`."""
        if not has_pages(document.data):
            return self.extractor.draft(document, self.rules)
        source = source_of(self.rules, document.url, document.requested_source)
        reading = ascii((edition_of_readers(), document.pages.text, source.name))
        key = [document_id, *(hashlib.sha256(it).hexdigest() for it in (document.data, reading.encode()))]
        query = "SELECT body FROM drafts WHERE (document_id, checksum, reading) = (%s, %s, %s)"
        if not afresh and (row := self.db.execute(query, key, binary=True).fetchone()):
            return replace(Draft.from_bytes(row[0]), source=source)  # its tier may have changed
        draft = self.extractor.draft(document, self.rules)
        if shutil.which("tesseract"):  # or it may be a poor text layer, which another machine would pass over
            self.db.execute(_KEEP, [*key, draft.to_bytes()])
            self.db.execute(_FORGET_ABANDONED)
        return draft
