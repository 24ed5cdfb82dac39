"""The security headers of every answer, and a warning about unknown query parameters."""

from urllib.parse import quote

from fastapi import Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import ParamTypes
from fastapi.routing import APIRoute
from pydantic.fields import FieldInfo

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
    route = request.scope.get("route")
    if not (request.query_params and isinstance(route, APIRoute) and route.path.startswith("/v1/")):
        return response
    known = {each.alias for each in get_flat_params(route.dependant) if _is_in_query(each.field_info)}
    if unknown := [name for name in request.query_params if name not in known]:
        names = ", ".join(quote(name[:40], errors="replace") for name in unknown[:_MOST_NAMED])
        response.headers["Warning"] = f'299 - "Unknown query parameters are ignored: {names}"'
    return response


def _is_in_query(field: FieldInfo) -> bool:
    """A field of a filter model has no `in_`, and is always in the query."""
    return getattr(field, "in_", ParamTypes.query) == ParamTypes.query
