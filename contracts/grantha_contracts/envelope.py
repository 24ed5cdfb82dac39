"""The CloudEvents 1.0 envelope, in structured JSON mode."""

import json
import re
import secrets
from datetime import UTC, datetime
from functools import cache
from typing import Any, Generic, Literal, TypeVar
from uuid import uuid4

from pydantic import AwareDatetime, Field, create_model

from grantha_contracts.ids import derive_id
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_contracts.topics import CURRENT_TYPE, PAYLOADS, PRODUCER_OF

P = TypeVar("P", bound=Payload)
_NAME = r"^[!-~]{1,200}$"
_OPENING = re.compile(rb'{"id":"[\w-]{1,200}","type":"[\w.-]{1,200}","subject":"[ !#-\[\]-~]*"(?=,)')


class Head(Model):
    """The fields by which an event is routed. They are quicker to parse than the whole event."""

    id: str = Field(pattern=_NAME)
    type: str = Field(pattern=_NAME)
    subject: str
    """The event's key, such as a krithi's id."""


class Event(Head, Generic[P]):
    specversion: Literal["1.0"] = "1.0"
    source: str
    time: AwareDatetime
    datacontenttype: Literal["application/json"] = "application/json"
    correlationid: str = Field(pattern=_NAME)
    """Shared by everything that follows from one import, decision or replay."""
    causationid: str | None = None
    traceparent: str
    data: P

    def causes(self, data: Payload) -> "Event[Any]":
        """The event that follows from this one. Handling a cause twice gives the same id."""
        event_id = derive_id(self.id, data.TYPE, data.discriminator)
        return _wrap(data, event_id, self.correlationid, self.id, self.traceparent)

    def to_json(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self)


class UnknownEventType(ValueError):
    """The event is of a type that this release doesn't know."""


def new_event(data: Payload, correlation_id: str) -> Event[Any]:
    """An event that nothing in the log caused, and the start of a trace."""
    traceparent = f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-01"
    return _wrap(data, str(uuid4()), correlation_id, None, traceparent)


def opening_head(message: bytes | str) -> Head | None:
    """Parses only the first bytes of an event that `to_json` wrote. None for any other message."""
    opening = isinstance(message, bytes) and _OPENING.match(message)
    return Head.model_validate_json(opening[0] + b"}") if opening else None


def parse_event(message: bytes | str, head: Head | None = None) -> Event[Any]:
    """Read any released event, as today's version of its type. Raises ValueError for anything else."""
    event_type = (head or opening_head(message) or Head.model_validate_json(message)).type
    if event_type in CURRENT_TYPE:
        return _upcast(json.loads(message), PAYLOADS[CURRENT_TYPE[event_type]])
    if event_type not in PAYLOADS:
        raise UnknownEventType(f"unknown event type {event_type}")
    return envelope_of(event_type).model_validate_json(message)


@cache
def envelope_of(event_type: str) -> type[Event[Any]]:
    payload = PAYLOADS[event_type]
    fields: dict[str, Any] = {"type": (Literal[event_type], ...), "data": (payload, ...)}
    return create_model(f"{payload.__name__}Event", __base__=Event, __doc__=payload.__doc__, **fields)


def _upcast(event: dict[str, Any], payload: type[Payload]) -> Event[Any]:
    try:
        data = payload.upcast(event["type"], event["data"])
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"{event['type']} can't be read as {payload.TYPE}: {error!r}") from error
    return envelope_of(payload.TYPE).model_validate_json(
        json.dumps(event | {"type": payload.TYPE, "data": data})
    )


def _wrap(data: Payload, event_id: str, correlation: str, cause: str | None, trace: str) -> Event[Any]:
    return envelope_of(data.TYPE)(
        id=event_id,
        type=data.TYPE,
        subject=data.key,
        source=f"/grantha/{PRODUCER_OF[data.TYPE]}",
        time=datetime.now(UTC),
        correlationid=correlation,
        causationid=cause,
        traceparent=trace,
        data=data,
    )
