"""What every request passes before its body is read, and what every response carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.middleware.base import RequestResponseEndpoint

from grantha_catalogue.queries import sign_ins
from grantha_desk.access import COOKIE, User, bearer_of, holder_of, is_same
from grantha_desk.advice import for_the_desk
from grantha_desk.pages.rendering import render
from grantha_runtime.delivery.claims import moment_seen
from grantha_site.app import answer_the_public, explain, is_public
from grantha_web.headers import guarded
from grantha_web.problems import EXPECTED, Problem, problem_of

MOST_JSON_BYTES = 2**20
_OPEN = ("/sign-in", "/static/")


@dataclass(frozen=True)
class Gate:
    users: Sequence[User]
    most_upload_bytes: int

    async def __call__(self, request: Request, forward: RequestResponseEndpoint) -> Response:
        request.state.user, request.state.seen = None, 0
        try:
            if is_public(request.scope["path"]):  # no one is looked up
                response = self._turned_away(request)
            else:
                response = await run_in_threadpool(self._turned_away, request)
            if not response:
                if is_public(request.scope["path"]):
                    return await answer_the_public(request, forward)
                response = await forward(request)
        except EXPECTED as error:
            response = await explain_at_the_desk(request, error)
        is_static = request.scope["path"].startswith("/static/")
        response.headers["Cache-Control"] = "no-cache, private" if is_static else "no-store, private"
        response.headers.update({"Grantha-Seen": str(request.state.seen)} if request.state.user else {})
        return guarded(request, response)

    def _turned_away(self, request: Request) -> Response | None:
        path, headers, is_read = request.scope["path"], request.headers, request.method in ("GET", "HEAD")
        is_open = path.startswith(_OPEN) or is_public(path)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer"
        user = None if is_open else self._admitted(request, token.strip() if has_token else None)
        if path == "/" and is_read and not user:
            request.scope["path"] = "/home"
        elif not is_open:
            if not user and is_read and _is_for_a_person(request) and "hx-request" not in headers:
                back = f"{path}?{request.url.query}".rstrip("?")
                return RedirectResponse(f"/sign-in?{urlencode({'then': back})}", 303)
            if not user:
                raise Problem(401, "Sign in, or send a token as `Authorization: Bearer TOKEN`.")
            if not (is_read or has_token or is_same(user.csrf_token, headers.get("x-csrf-token", ""))):
                raise Problem(403, "The request did not come from one of these pages. Load the page again.")
        if "transfer-encoding" in headers:
            raise Problem(411, "Send a Content-Length.")
        may_upload = user and user.may("curator") and path == "/v1/admin/imports/files"
        limit = self.most_upload_bytes if may_upload else MOST_JSON_BYTES
        if int(headers.get("content-length", 0)) > limit:
            raise Problem(413, f"The request is larger than {limit:,} bytes.")
        return None

    def _admitted(self, request: Request, token: str | None) -> User | None:
        cookie = request.cookies.get(COOKIE, "")
        if user := holder_of(self.users, cookie) if token is None else bearer_of(self.users, token):
            with request.app.state.desk.curator_pool.connection() as db:
                if token is not None or sign_ins.is_live(db, cookie):
                    request.state.user, request.state.seen = user, moment_seen(db)
                    return user
        return None


async def explain_at_the_desk(request: Request, error: Exception) -> Response:
    is_for_a_dialog = "x-csrf-token" in request.headers  # only the pages' own requests have it
    if is_public(request.url.path) or not (is_for_a_dialog or _is_for_a_person(request)):
        return await explain(request, error)
    problem = _for_the_desk(problem_of(error))
    if not _is_for_a_person(request):
        return problem.response()
    template = "parts/problem.html" if "hx-request" in request.headers else "problem.html"
    return render(request, template, problem.details.status, problem=problem.details)


def _for_the_desk(problem: Problem) -> Problem:
    said = problem.details
    problem.details = said.but(
        detail=for_the_desk(said.detail), reasons=tuple(map(for_the_desk, said.reasons))
    )
    return problem


def _is_for_a_person(request: Request) -> bool:
    """A page, or a link into the API that a browser follows."""
    return not request.url.path.startswith("/v1/") or "text/html" in request.headers.get("accept", "")
