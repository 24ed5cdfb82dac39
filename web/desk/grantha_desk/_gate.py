"""What every request passes before its body is read, and what every response carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.middleware.base import RequestResponseEndpoint

from grantha_desk._access import COOKIE, User, bearer_of, holder_of, is_same
from grantha_desk._problems import Problem

MOST_JSON_BYTES = 2**20
_OPEN = ("/sign-in", "/static/", "/v1/krithis", "/v1/openapi.json")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache, private",
}


@dataclass(frozen=True)
class Gate:
    users: Sequence[User]
    most_upload_bytes: int

    async def __call__(self, request: Request, forward: RequestResponseEndpoint) -> Response:
        try:
            response = self._turned_away(request) or await forward(request)
        except Problem as problem:
            response = problem.response()
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def _turned_away(self, request: Request) -> Response | None:
        path, headers, is_read = request.scope["path"], request.headers, request.method in ("GET", "HEAD")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer"
        cookie = request.cookies.get(COOKIE, "")
        user = bearer_of(self.users, token.strip()) if has_token else holder_of(self.users, cookie)
        request.state.user = user
        if not path.startswith(_OPEN):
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
