"""Templates, and the little that they need from Python."""

import json
from collections.abc import Iterable
from typing import Any, get_args
from urllib.parse import unquote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from grantha_carnatic._pages import Pages
from grantha_contracts.composition import WitnessRef
from grantha_contracts.record import Script, SectionType
from grantha_desk._pages.grid import lines_of

_SCRIPT_CODES = dict(zip(get_args(Script), ("Latn", "Deva", "Taml", "Telu", "Knda", "Mlym"), strict=True))
_MOST_PAGES = 12


def _words(name: object) -> str:
    """`SAMASHTI_CHARANAM`, `in_review` and `alternateTitle`, as a person would write them."""
    text = str(name)
    text = (
        text if text.isupper() else "".join(f" {letter}" if letter.isupper() else letter for letter in text)
    )
    return text.replace("_", " ").replace("-", " ").strip().lower()


def _shown(value: object) -> str:
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        return ", ".join(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _place(witness: WitnessRef) -> str:
    name = unquote(witness.source_url.rstrip("/").rpartition("/")[2])
    return witness.citation or name + (f", p. {witness.page_range}" if witness.page_range else "")


def _sigla(ids: Iterable[str]) -> dict[str, str]:
    return {each: chr(65 + n % 26) + str(n // 26 or "") for n, each in enumerate(dict.fromkeys(ids))}


_TEMPLATES = Environment(
    loader=PackageLoader("grantha_desk"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    words=_words,
    shown=_shown,
    place=_place,
    sigla=_sigla,
    grid=lines_of,
    pages=lambda text: Pages.parse(text).ranges[0][:_MOST_PAGES],
    lang=lambda variant: f"{variant.language or 'und'}-{_SCRIPT_CODES[variant.script]}",
    moment=lambda at: f"{at:%Y-%m-%d %H:%M} UTC",
    number=lambda count: f"{count:,}",
)
_TEMPLATES.globals.update(SCRIPTS=get_args(Script), SECTION_TYPES=get_args(SectionType))


def render(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    def link(path: str | None = None, **changes: object) -> str:
        """To this page, or another, with this page's query and some changes to it."""
        query = {name: value for name, value in {**request.query_params, **changes}.items() if value}
        return f"{path or request.url.path}?{urlencode(query)}".rstrip("?")

    user = getattr(request.state, "user", None)
    shared = {
        "user": user,
        "may_decide": user and user.may("curator"),
        "path": request.url.path,
        "link": link,
    }
    return HTMLResponse(_TEMPLATES.get_template(template).render(shared | context), status)
