"""Documents as the records that they would make alone, without a store."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.names.reference import Reference
from grantha_contracts.composition import Composition
from grantha_contracts.events.resolution import KrithiResolved
from grantha_contracts.identity import ResolvedWitness
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document
from grantha_voter.proposal import propose


def compositions(paths: Iterable[Path], source: str) -> Iterator[Composition]:
    rules, reference = packaged_rules(), Reference()
    for path in paths:
        for record in read_document(Document(path.read_bytes(), path.as_uri(), source), rules):
            composer = reference.resolve("composer", record.composer or "")
            witness = ResolvedWitness(id="w", document_id="d", ordinal=1, record=record, composer=composer)
            yield propose(KrithiResolved(krithi_id="k", version=1, witnesses=(witness,)), rules).composition
