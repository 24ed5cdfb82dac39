"""Every failure as an RFC 9457 problem."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

import psycopg
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import Field
from starlette.exceptions import HTTPException

from grantha_carnatic.editing import EditError
from grantha_carnatic.names import naming
from grantha_catalogue.queries.catalogue import Conflict, NoEffect, NotFound
from grantha_catalogue.reports.effect import Effect
from grantha_contracts.composition import Difference
from grantha_contracts.model import Model
from grantha_runtime.delivery.claims import Overtaken
from grantha_runtime.delivery.ledger import EventTooLarge
from grantha_runtime.errors import Misconfigured, Unavailable
from grantha_runtime.operations.history import UnreadableEvent
from grantha_runtime.storage.blobs import BlobDamaged
from grantha_web.faults import faults_by_field

MEDIA_TYPE = "application/problem+json"
_STATUSES: dict[type[Exception], int] = {
    NoEffect: 422,
    Conflict: 409,
    NotFound: 404,
    BlobDamaged: 404,
    Overtaken: 409,
    UnreadableEvent: 409,
    EventTooLarge: 413,
    naming.BadName: 422,
    EditError: 422,
    Misconfigured: 503,
    Unavailable: 503,
}


class ProblemDetails(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    reasons: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    """For a stale decision: what has changed since the version that it names."""
    confirm: str | None = None
    """The field of the request to set to true, to go ahead in spite of this problem."""
    fields: dict[str, str] = Field(default_factory=dict)
    """What is wrong with each field of the request."""
    effect: Effect | None = None
    """For a decision that is to be confirmed: what it would do."""


class Problem(Exception):
    def __init__(
        self,
        status: int,
        detail: str,
        reasons: Sequence[str] = (),
        differences: Sequence[Difference] = (),
        confirm: str | None = None,
        fields: Mapping[str, str] = {},
        effect: Effect | None = None,
    ) -> None:
        super().__init__(detail)
        self.details = ProblemDetails(
            title=HTTPStatus(status).phrase,
            status=status,
            detail=_as_text(detail),
            reasons=tuple(map(_as_text, reasons)),
            fields={_as_text(name): _as_text(fault) for name, fault in fields.items()},
            differences=tuple(differences),
            confirm=confirm,
            effect=effect,
        )

    def response(self) -> JSONResponse:
        status = self.details.status
        headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
        return JSONResponse(self.details.model_dump(mode="json"), status, headers, MEDIA_TYPE)


def wrong_field(name: str, fault: str) -> Problem:
    return Problem(422, fault, fields={name: fault})


def _as_text(text: str) -> str:
    return text.encode(errors="replace").decode()


EXPECTED: tuple[type[Exception], ...] = (
    Problem,
    HTTPException,
    RequestValidationError,
    psycopg.OperationalError,
    *_STATUSES,
)


def problem_of(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, HTTPException):
        return Problem(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        faults = faults_by_field(error.errors()[:20])
        reasons = [f"{name}: {fault}" for name, fault in faults.items()]
        return Problem(422, "The request is not valid.", reasons, fields=faults)
    if isinstance(error, psycopg.OperationalError):
        return Problem(503, "The database doesn't answer. Try again shortly.")
    return Problem(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))
