"""Lists and searches are answered from memory for as long as nothing at all is written to the database."""

import asyncio
from collections.abc import Sequence

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grantha_runtime._database import state_of
from grantha_runtime._errors import is_outage
from grantha_web._models import ReadModels

_PATHS = ("/v1/krithis", "/v1/suggestions")
_MOST_BYTES, _OVERHEAD = 64 * 2**20, 4096
_LONGEST_QUESTION = 2000


class RememberedAnswers:
    def __init__(self, app: ASGIApp, models: ReadModels) -> None:
        self._app, self._models = app, models
        self._kept = LRUCache[tuple[object, ...], Sequence[Message]](_MOST_BYTES, _size)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not ((question := _question(scope)) and (state := await asyncio.to_thread(self._state))):
            return await self._app(scope, receive, send)
        if not (answer := self._kept.get((state, question))):
            answer = await self._answer(scope, receive)
            if answer and answer[0]["status"] in (200, 304) and _size(answer) < _MOST_BYTES:
                self._kept[state, question] = answer
        for message in answer:
            await send(message)
        return None

    async def _answer(self, scope: Scope, receive: Receive) -> list[Message]:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await self._app(scope, receive, keep)
        return messages

    def _state(self) -> str | None:
        """None in an outage, which the route explains."""
        try:
            with self._models.read_models.connection() as db:
                return state_of(db)
        except Exception as error:
            if not is_outage(error):
                raise
        return None


def _question(scope: Scope) -> str | None:
    """All that the answer depends on, if it may be kept."""
    if scope.get("method") != "GET" or scope["path"] not in _PATHS:
        return None
    headers = Headers(scope=scope)
    question = f"{scope['path']} {scope['query_string']} {headers.get('if-none-match')}"
    has_body = "content-length" in headers or "transfer-encoding" in headers
    return None if has_body or len(question) > _LONGEST_QUESTION else question


def _size(answer: Sequence[Message]) -> int:
    return _OVERHEAD + sum(len(message.get("body", b"")) for message in answer)
