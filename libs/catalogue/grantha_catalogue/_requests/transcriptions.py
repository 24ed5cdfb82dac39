"""A krithi that is typed in is a document of its own, which can be corrected."""

from uuid import uuid4

from rapidfuzz import fuzz

from grantha_carnatic._keys import match_key
from grantha_catalogue._queries import documents
from grantha_catalogue._queries.catalogue import Catalogue, NotFound
from grantha_catalogue._requests.imports import Intake, Submission
from grantha_contracts.events.fetching import TYPED_IN
from grantha_contracts.events.judgements import Signature
from grantha_contracts.ids import derive_id
from grantha_contracts.transcription import Transcription
from grantha_runtime._blobs import Blobs

_SAME_LYRIC = 85


def typed_at(catalogue: Catalogue, blobs: Blobs, document_id: str) -> tuple[str, Transcription]:
    """Its URL, and what it says now."""
    for each in documents.uploads_under(catalogue, TYPED_IN, document_id):
        if each.upload:
            return each.url, Transcription.model_validate_json(blobs.get(each.upload))
    raise NotFound("No krithi was typed in under that id.")


def transcribe(
    catalogue: Catalogue, blobs: Blobs, typed: Transcription, signature: Signature, url: str | None = None
) -> Submission:
    """Without a URL it is new, unless the same book, citation and title have nearly this lyric."""
    start = f"{TYPED_IN}{_place_of(typed)}"
    namesakes = (
        typed_at(catalogue, blobs, each.document_id) for each in documents.uploads_under(catalogue, start)
    )
    same = (
        its_url
        for its_url, other in namesakes
        if _place_of(other) == _place_of(typed)
        and fuzz.ratio(match_key(other.lyric), match_key(typed.lyric)) >= _SAME_LYRIC
    )
    intake = Intake(blobs.put, typed.source)
    intake.add_file(
        url or next(same, f"{start}-{uuid4().hex[:8]}.json"),
        typed.but(typed_by=signature.author).model_dump_json().encode(),
    )
    return intake.submission(signature, typed.title)


def _place_of(typed: Transcription) -> str:
    return derive_id(typed.source.lower(), typed.citation, match_key(typed.title))
