"""A krithi that is typed in is a document of its own, which can be corrected."""

from uuid import uuid4

from rapidfuzz import fuzz

from grantha_application.requests.imports import Intake, Submission
from grantha_carnatic.text.keys import match_key
from grantha_catalogue.queries import documents, holdings
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_contracts.events.fetching import ERASED, TYPED_IN
from grantha_contracts.events.judgements import Signature
from grantha_contracts.ids import derive_id, document_id
from grantha_contracts.transcription import Transcription
from grantha_runtime.storage.blobs import Blobs, blob_of

_SAME_LYRIC, _SAME_SONG = 85, 75


def typed_at(catalogue: Catalogue, blobs: Blobs, document_id: str) -> tuple[str, Transcription]:
    """The URL and the latest text of a document that was typed in."""
    for each in documents.uploads_under(catalogue, TYPED_IN, document_id):
        if each.upload:
            return each.url, Transcription.model_validate_json(blobs.get(each.upload))
    raise NotFound("No krithi was typed in under that id.")


def transcribe(
    catalogue: Catalogue, blobs: Blobs, typed: Transcription, signature: Signature, url: str | None = None
) -> Submission:
    """Corrects the document at `url`. Without one, it adds a new document, unless one with the same book,
    citation and title has nearly this lyric.
    """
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
    if url and _is_another_song(typed, typed_at(catalogue, blobs, document_id(url))[1]):
        raise ValueError(
            "with another title and another lyric it is another song, and no correction. "
            "Type it in as a new one, and retract this one if it is wrong"
        )
    data = typed.but(typed_by=signature.author).model_dump_json().encode()
    if blob_of(data).checksum in holdings.erased(catalogue):
        raise ValueError(ERASED)
    intake = Intake(blobs.put, typed.source)
    intake.add_file(url or next(same, f"{start}-{uuid4().hex[:8]}.json"), data)
    return intake.submission(signature, typed.title)


def _is_another_song(typed: Transcription, was: Transcription) -> bool:
    titles, lyrics = map(match_key, (typed.title, was.title)), map(match_key, (typed.lyric, was.lyric))
    return max(fuzz.partial_ratio(*titles), fuzz.partial_ratio(*lyrics)) < _SAME_SONG


def _place_of(typed: Transcription) -> str:
    return derive_id(typed.source.lower(), typed.citation, match_key(typed.title))
