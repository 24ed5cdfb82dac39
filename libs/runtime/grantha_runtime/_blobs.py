"""Immutable bytes named by their SHA-256: in a folder, or in S3 or GCS by URL."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from typing import Self

from obstore.exceptions import BaseError, GenericError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, ObjectStore, from_url

from grantha_contracts.events.fetching import Blob
from grantha_runtime._errors import Misconfigured, Unavailable
from grantha_runtime._settings import Settings

_CITATION = re.compile(rb'"checksum": ?"([0-9a-f]{64})", ?"size": ?([0-9]+)')
_STORED = re.compile(r"([0-9a-f]{2})/(\1[0-9a-f]{62})")


class BlobDamaged(Exception):
    """The blob is missing, or is not what its name says."""


class Blobs:
    def __init__(self, store: ObjectStore, *, beneath: "Blobs | None" = None) -> None:
        """What `store` lacks is read from `beneath`, which is never written."""
        self._store = store
        self._beneath = beneath

    @classmethod
    def of(cls, settings: Settings, *, beneath: "Blobs | None" = None) -> Self:
        try:
            if settings.blob_url:
                return cls(from_url(settings.blob_url), beneath=beneath)
            return cls(LocalStore(settings.home / "blobs", mkdir=True), beneath=beneath)
        except (BaseError, ValueError, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise Misconfigured(f"Can't open the blob store; check GRANTHA_BLOB_URL: {cause}") from error

    def put(self, data: bytes) -> Blob:
        blob = blob_of(data)
        with _reaching_the_store():
            self._store.put(_path(blob), data)
        return blob

    def get(self, blob: Blob) -> bytes:
        try:
            with _reaching_the_store():
                data = bytes(self._store.get(_path(blob)).bytes())
        except FileNotFoundError:
            if self._beneath:
                return self._beneath.get(blob)
            raise BlobDamaged(f"blob {blob.checksum} is missing from the blob store") from None
        if blob_of(data).checksum != blob.checksum:
            raise BlobDamaged(f"blob {blob.checksum} is damaged: its bytes have another checksum")
        return data

    def stored_before(self, moment: datetime) -> Iterator[Blob]:
        """Whatever else shares the folder or the bucket is passed over."""
        with _reaching_the_store():
            for entry in chain.from_iterable(self._store.list()):
                if (found := _STORED.fullmatch(entry["path"])) and entry["last_modified"] < moment:
                    yield Blob(checksum=found[2], size=entry["size"])

    def delete(self, blob: Blob) -> None:
        with _reaching_the_store():
            self._store.delete(_path(blob))


def blob_of(data: bytes) -> Blob:
    return Blob(checksum=hashlib.sha256(data).hexdigest(), size=len(data))


def cited_in(message: bytes) -> set[Blob]:
    """The blobs that an event names, whatever its type. A text can't match: its quotes are escaped."""
    return {Blob(checksum=checksum.decode(), size=int(size)) for checksum, size in _CITATION.findall(message)}


def _path(blob: Blob) -> str:
    return f"{blob.checksum[:2]}/{blob.checksum}"


@contextmanager
def _reaching_the_store() -> Iterator[None]:
    try:
        yield
    except (PermissionDeniedError, UnauthenticatedError, PermissionError) as error:
        raise Unavailable(
            "the blob store: it refuses these credentials. They need to get, put and list objects: "
            "without the right to list, S3 answers 403 for an object that is missing"
        ) from error
    except GenericError as error:
        raise Unavailable("the blob store: " + str(error).partition("\n")[0]) from error
