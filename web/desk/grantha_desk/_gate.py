"""What every request passes before its body is read, and what every response carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.middleware.base import RequestResponseEndpoint

from grantha_desk._access import COOKIE, User, bearer_of, holder_of, is_same
from grantha_site._app import answer_the_public, is_public
from grantha_web._headers import guarded
from grantha_web._problems import Problem

MOST_JSON_BYTES = 2**20
_OPEN = ("/sign-in", "/static/")


@dataclass(frozen=True)
class Gate:
    users: Sequence[User]
    most_upload_bytes: int

    async def __call__(self, request: Request, forward: RequestResponseEndpoint) -> Response:
        try:
            if not (response := self._turned_away(request)):
                if is_public(request.scope["path"]):
                    return await answer_the_public(request, forward)
                response = await forward(request)
        except Problem as problem:
            response = problem.response()
        response.headers.setdefault("Cache-Control", "no-cache, private")
        return guarded(request, response)

    def _turned_away(self, request: Request) -> Response | None:
        path, headers, is_read = request.scope["path"], request.headers, request.method in ("GET", "HEAD")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer"
        cookie = request.cookies.get(COOKIE, "")
        user = bearer_of(self.users, token.strip()) if has_token else holder_of(self.users, cookie)
        request.state.user = user
        if path == "/" and is_read and not user:
            request.scope["path"] = "/home"
        elif not (path.startswith(_OPEN) or is_public(path)):
            if not user and is_read and not path.startswith("/v1/") and "hx-request" not in headers:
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
