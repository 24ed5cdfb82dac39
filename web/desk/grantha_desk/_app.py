"""The web application."""

from collections.abc import Sequence

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.middleware.base import BaseHTTPMiddleware

from grantha_desk._access import User
from grantha_desk._api import (
    evidence,
    identity,
    imports,
    krithis,
    quality,
    replays,
    reviews,
    sampling,
    sources,
)
from grantha_desk._desk import Desk
from grantha_desk._gate import MOST_JSON_BYTES, Gate
from grantha_desk._pages import browsing, lots, operating, reviewing, signing_in
from grantha_desk._pages.rendering import render
from grantha_site._app import HeadAsGet, explain, is_public, with_the_site
from grantha_web._problems import EXPECTED, problem_of


def create_app(desk: Desk, users: Sequence[User]) -> FastAPI:
    app = with_the_site(desk)
    app.exception_handlers.update(dict.fromkeys(EXPECTED, _explain))
    app.state.desk, app.state.users = desk, users
    for module in (krithis, evidence, reviews, sampling, identity, imports, replays, sources, quality):
        app.include_router(module.router)
    for pages in (signing_in, reviewing, lots, browsing, operating):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("grantha_desk", "static")]))
    app.add_middleware(
        BaseHTTPMiddleware, Gate(users, desk.store.settings.max_document_bytes + MOST_JSON_BYTES)
    )
    app.add_middleware(HeadAsGet)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if (
        request.url.path.startswith("/v1/")
        or not getattr(request.state, "user", None)
        or is_public(request.url.path)
    ):
        return await explain(request, error)
    problem = problem_of(error).details
    template = "parts/problem.html" if "hx-request" in request.headers else "problem.html"
    return render(request, template, problem.status, problem=problem)
