"""The web application."""

from collections.abc import Sequence

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.middleware.base import BaseHTTPMiddleware

from grantha_desk.access import User
from grantha_desk.api import (
    edits,
    evidence,
    facts,
    failures,
    identity,
    imports,
    krithis,
    marks,
    proofs,
    quality,
    replays,
    retractions,
    reviews,
    sampling,
    setting,
    sources,
    undoing,
    words,
)
from grantha_desk.desk import Desk
from grantha_desk.gate import MOST_JSON_BYTES, Gate, explain_at_the_desk
from grantha_desk.pages import (
    browsing,
    editing,
    facts as fact_pages,
    lots,
    operating,
    proofreading,
    retracting,
    reviewing,
    signing_in,
    words as word_pages,
)
from grantha_site.app import HeadAsGet, with_the_site
from grantha_web.problems import EXPECTED


def create_app(desk: Desk, users: Sequence[User]) -> FastAPI:
    app = with_the_site(desk)
    app.exception_handlers.update(dict.fromkeys(EXPECTED, explain_at_the_desk))
    app.state.desk, app.state.users = desk, users
    for module in (
        krithis,
        evidence,
        reviews,
        edits,
        setting,
        sampling,
        identity,
        facts,
        imports,
        marks,
        proofs,
        replays,
        retractions,
        sources,
        quality,
        failures,
        undoing,
        words,
    ):
        app.include_router(module.router)
    for pages in (
        signing_in,
        reviewing,
        editing,
        lots,
        browsing,
        fact_pages,
        operating,
        retracting,
        proofreading,
        word_pages,
    ):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("grantha_desk", "static")]))
    gate = Gate(users, desk.store.settings.max_document_bytes + MOST_JSON_BYTES)
    app.add_middleware(BaseHTTPMiddleware, gate)
    app.add_middleware(HeadAsGet)
    return app
