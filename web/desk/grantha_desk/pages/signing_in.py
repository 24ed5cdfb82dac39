"""From a token to a session."""

import re
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from grantha_catalogue.queries import sign_ins
from grantha_desk.access import COOKIE, SESSION_SECONDS, bearer_of
from grantha_desk.pages.rendering import render
from grantha_web.problems import Problem

router = APIRouter()

_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/sign-in")
def sign_in_by_link(request: Request, token: str = "", then: str = "/") -> Response:
    return (
        _sign_in(request, token, then) if token else render(request, "sign_in.html", then=then, failed=False)
    )


@router.post("/sign-in")
def sign_in(
    request: Request, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/"
) -> Response:
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise Problem(403, "The form did not come from this site.")
    return _sign_in(request, token, then)


def _end_sign_in(request: Request) -> None:
    with request.app.state.desk.curator_pool.connection() as db:
        sign_ins.end(db, request.cookies.get(COOKIE, ""))


@router.post("/sign-out", dependencies=[Depends(_end_sign_in)])
def sign_out() -> Response:
    response = Response(status_code=204, headers={"HX-Redirect": "/sign-in"})
    response.delete_cookie(COOKIE)
    return response


def _sign_in(request: Request, token: str, then: str) -> Response:
    if not (user := bearer_of(request.app.state.users, token.strip())):
        return render(request, "sign_in.html", 401, then=then, failed=True)
    response = RedirectResponse(then if _OWN_PATH.fullmatch(then) else "/", 303)
    is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    cookie = user.sessions.dumps(secrets.token_hex(16))
    with request.app.state.desk.curator_pool.connection() as db:
        sign_ins.begin(db, cookie, SESSION_SECONDS)
    response.set_cookie(COOKIE, cookie, SESSION_SECONDS, secure=is_https, httponly=True)
    return response
