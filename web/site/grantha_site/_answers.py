"""Lists and searches that recur are answered from memory, until anything is written to the database."""

import asyncio

from cachetools import LRUCache
from fastapi import Request, Response
from starlette.datastructures import Headers
from starlette.middleware.base import BaseHTTPMiddleware, DispatchFunction
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grantha_runtime._database import state_of
from grantha_runtime._errors import is_outage
from grantha_web._models import ReadModels

_PATHS = ("/v1/krithis", "/v1/suggestions")
_MOST_BYTES, _OVERHEAD = 64 * 2**20, 4096
_MOST_QUESTIONS, _LONGEST_QUESTION = 10_000, 2000


class RememberingMiddleware(BaseHTTPMiddleware):
    """Every answer that is not remembered is `dispatch`'s."""

    def __init__(self, app: ASGIApp, dispatch: DispatchFunction, models: ReadModels) -> None:
        super().__init__(app, dispatch)
        self._models = models
        self._asked = LRUCache[int, bool](_MOST_QUESTIONS)
        self._kept = LRUCache[tuple[str | None, str], Response](_MOST_BYTES, _size)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (question := _question(scope)):
            return await super().__call__(scope, receive, send)
        # Most are asked only once, and would pay for the look at the database and crowd out the others.
        state = await asyncio.to_thread(self._state) if self._asked.get(hash(question)) else None
        self._asked[hash(question)] = True
        if not (answer := self._kept.get((state, question))):
            answer = await self.dispatch_func(Request(scope, receive), self._whole_answer)
            if state and answer.status_code in (200, 304) and _size(answer) < _MOST_BYTES:
                self._kept[state, question] = answer
        return await answer(scope, receive, send)

    async def _whole_answer(self, request: Request) -> Response:
        """The base class would stream it through another task, which so short an answer doesn't repay."""
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await self.app(request.scope, request.receive, keep)
        start, *parts = messages
        body = b"".join(part.get("body", b"") for part in parts)
        return Response(body, start["status"], Headers(raw=start["headers"]))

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


def _size(answer: Response) -> int:
    return _OVERHEAD + len(answer.body)
