"""Ids that are derived from their inputs, so that repeating some work gives the same id again."""

from uuid import UUID, uuid5

_NAMESPACE = UUID("6f0d5c1e-7b5a-4c38-9a0e-2f6f4d7c1b93")


def derive_id(*parts: object) -> str:
    return str(uuid5(_NAMESPACE, "\x1f".join(map(str, parts))))


def document_id(url: str) -> str:
    """`url` is the document's canonical URL, or its `file:` URI."""
    return derive_id("document", url)


def witness_id(document: str, first_page: int, ordinal: int) -> str:
    """Derived from the place where a song is first found. The song keeps it if it is corrected or moved."""
    return derive_id("witness", document, first_page, ordinal)
