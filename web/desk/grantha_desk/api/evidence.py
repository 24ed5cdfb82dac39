"""Witnesses, and the documents themselves."""

from typing import Annotated

from fastapi import Path, Response

from grantha_application.proofreading.explaining import explained
from grantha_catalogue.queries import documents
from grantha_contracts.composition import Attribution, WitnessRef
from grantha_contracts.events.fetching import Blob
from grantha_contracts.identity import Match
from grantha_contracts.model import Model
from grantha_contracts.proposal import Assertion
from grantha_contracts.record import ExtractionRecord
from grantha_desk import facsimiles
from grantha_desk.api.krithis import get_krithi
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import TheDesk
from grantha_web.inputs import PathId
from grantha_web.models import TheCatalogue

router = admin_router("evidence")

PageNumber = Annotated[int, Path(ge=1, le=10**6)]


class Attestation(Model):
    witness: WitnessRef
    record: ExtractionRecord
    assertions: tuple[Assertion, ...]


class SourceEvidence(Model):
    krithi_id: str
    provenance: dict[str, Attribution]
    witnesses: tuple[Attestation, ...]
    """The present witnesses, then any that only the accepted record still has."""
    matches: tuple[Match, ...]


class LineRole(Model):
    number: int | None
    """The line number in the composition; null for a line around it, such as a page header."""
    page: int | None
    text: str
    role: str
    why: str
    doubts: tuple[str, ...]


@router.get("/krithis/{krithi_id}/source-evidence")
def get_source_evidence(catalogue: TheCatalogue, krithi_id: PathId) -> SourceEvidence:
    krithi = get_krithi(catalogue, krithi_id)
    proposed = krithi.proposal.composition.witnesses if krithi.proposal else ()
    witnesses = {each.id: each for each in proposed}
    for each in krithi.composition.witnesses if krithi.composition else ():
        witnesses.setdefault(each.id, each)
    assertions = krithi.proposal.assertions if krithi.proposal else ()
    return SourceEvidence(
        krithi_id=krithi.id,
        provenance=krithi.composition.provenance if krithi.composition else {},
        witnesses=tuple(
            Attestation(
                witness=witness,
                record=catalogue.record(witness.id),
                assertions=tuple(each for each in assertions if each.witness_id == witness.id),
            )
            for witness in witnesses.values()
        ),
        matches=krithi.matches,
    )


@router.get("/witnesses/{witness_id}/pages/{page}", response_class=Response)
def get_page_image(desk: TheDesk, catalogue: TheCatalogue, witness_id: PathId, page: PageNumber) -> Response:
    """A page of the witness's PDF or scan, as PNG."""
    data = desk.store.blobs.get(Blob(checksum=catalogue.record(witness_id).checksum, size=0))
    return Response(facsimiles.page_image(data, page), media_type="image/png")


@router.get("/witnesses/{witness_id}/snapshot", response_class=Response)
def get_snapshot(desk: TheDesk, catalogue: TheCatalogue, witness_id: PathId) -> Response:
    """The stored page or text. It can run nothing and load nothing. Any other file is a download."""
    checksum = catalogue.record(witness_id).checksum
    data = desk.store.blobs.get(Blob(checksum=checksum, size=0))
    fetch = documents.fetch_of(catalogue, checksum, witness_id)
    return facsimiles.stored_copy(data, checksum, fetch.content_type if fetch else None)


@router.get("/witnesses/{witness_id}/explanation")
def get_explanation(desk: TheDesk, catalogue: TheCatalogue, witness_id: PathId) -> list[LineRole]:
    """Each line of the composition with its role and why, as today's readers and marks give it."""
    lines = explained(desk.proofroom, catalogue, witness_id)
    return [LineRole(**line._asdict() | {"doubts": [it.message for it in line.doubts]}) for line in lines]
