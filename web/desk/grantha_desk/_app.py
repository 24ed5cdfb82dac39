"""The web application."""

from collections.abc import Sequence
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.middleware.base import BaseHTTPMiddleware

from grantha_desk._access import User
from grantha_desk._api import (
    canon,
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
from grantha_desk._problems import EXPECTED, problem_of


def create_app(desk: Desk, users: Sequence[User]) -> FastAPI:
    app = FastAPI(
        title="Sangeetha Grantha",
        version=version("sangeetha-grantha"),
        openapi_url="/v1/openapi.json",
        docs_url=None,  # both would load scripts from another site
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(EXPECTED, _explain),
    )
    app.state.desk, app.state.users = desk, users
    for module in (canon, krithis, evidence, reviews, sampling, identity, imports, replays, sources, quality):
        app.include_router(module.router)
    for pages in (signing_in, reviewing, lots, browsing, operating):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("grantha_desk", "static")]))
    app.add_middleware(
        BaseHTTPMiddleware, Gate(users, desk.store.settings.max_document_bytes + MOST_JSON_BYTES)
    )
    return app


async def _explain(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    if request.url.path.startswith("/v1/"):
        response: Response = problem.response()
    else:
        template = "parts/problem.html" if "hx-request" in request.headers else "problem.html"
        response = render(request, template, problem.details.status, problem=problem.details)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
