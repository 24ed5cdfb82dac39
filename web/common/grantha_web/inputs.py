"""The kinds of value that a request may hold. Each has a bound, and none holds NUL."""

from typing import Annotated, Any

from fastapi import Path, Query
from pydantic import ConfigDict, Field, StringConstraints

from grantha_catalogue.search.finding import LONGEST_QUERY
from grantha_contracts.model import Model
from grantha_web.problems import MEDIA_TYPE, ProblemDetails

_TEXT, _ID = r"^[^\x00]*$", r"^[0-9A-Za-z._-]{1,200}$"

Id = Annotated[str, StringConstraints(pattern=_ID)]
PathId = Annotated[str, Path(pattern=_ID)]
Line = Annotated[str, StringConstraints(max_length=LONGEST_QUERY, pattern=_TEXT, strip_whitespace=True)]
Name = Annotated[Line, StringConstraints(min_length=1)]
Url = Annotated[str, StringConstraints(max_length=2000, pattern=_TEXT, strip_whitespace=True, min_length=1)]
Prose = Annotated[str, StringConstraints(max_length=20_000, pattern=_TEXT, strip_whitespace=True)]
Number = Annotated[int, Field(ge=0, le=10**9)]
Offset = Annotated[int, Query(ge=0, le=10**7)]
Limit = Annotated[int, Query(ge=1, le=200)]

_PROBLEM = {MEDIA_TYPE: {"schema": {"$ref": f"#/components/schemas/{ProblemDetails.__name__}"}}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    422: {"description": "The request is not valid", "content": _PROBLEM},
    "default": {"description": "Any other problem", "content": _PROBLEM, "model": ProblemDetails},
}


class Filters(Model):
    """The base of models for query parameters. FastAPI warns unless they are built at import."""

    model_config = ConfigDict(defer_build=False, use_attribute_docstrings=True)


class Body(Filters):
    """The base of request bodies. It refuses an unknown field, so a misspelt one is never just ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=False)


class Signed(Body):
    reason: Prose | None = None
