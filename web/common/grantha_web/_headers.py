"""What every answer carries."""

from functools import lru_cache
from urllib.parse import quote

from fastapi import FastAPI, Request, Response

_GUARDS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_MOST_NAMED = 5


def guarded(request: Request, response: Response) -> Response:
    for name, value in _GUARDS.items():
        response.headers.setdefault(name, value)
    route = getattr(request.scope.get("route"), "path", "")
    known = _parameters(request.app).get(route) if request.query_params and route.startswith("/v1/") else None
    if known is not None and (unknown := [name for name in request.query_params if name not in known]):
        names = ", ".join(quote(name[:40], errors="replace") for name in unknown[:_MOST_NAMED])
        response.headers["Warning"] = f'299 - "Unknown query parameters are ignored: {names}"'
    return response


@lru_cache(maxsize=1)
def _parameters(app: FastAPI) -> dict[str, set[str]]:
    """Of each route of the API."""
    return {
        path: {
            each["name"]
            for method in methods.values()
            for each in method.get("parameters", ())
            if each["in"] == "query"
        }
        for path, methods in app.openapi()["paths"].items()
    }
