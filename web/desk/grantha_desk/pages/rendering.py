"""The desk's pages, with what each of them needs."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse

from grantha_desk.advice import for_the_desk
from grantha_web.templates import templates_of

_TEMPLATES = templates_of("grantha_desk")
_TEMPLATES.filters["for_the_desk"] = for_the_desk


def render(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    def link(path: str | None = None, **changes: object) -> str:
        """To this page, or another, with this page's query and some changes to it."""
        query = {name: value for name, value in {**request.query_params, **changes}.items() if value}
        return f"{path or request.url.path}?{urlencode(query)}".rstrip("?")

    user = getattr(request.state, "user", None)
    shared = {
        "user": user,
        "may_decide": user and user.may("curator"),
        "moment_seen": getattr(request.state, "seen", 0),
        "path": request.url.path,
        "link": link,
    }
    return HTMLResponse(_TEMPLATES.get_template(template).render(shared | context), status)
