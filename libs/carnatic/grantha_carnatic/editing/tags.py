"""A curator's list of a krithi's tags, which takes the place of the suggested ones."""

from collections.abc import Iterable
from functools import cache
from typing import Any, get_args

from grantha_carnatic.editing.places import EditError
from grantha_carnatic.names.tables import rows_of
from grantha_contracts.composition import Attribution, Tag, TagCategory

_CATEGORIES = get_args(TagCategory)
_LONGEST = 120


def listed(tags: Iterable[Tag]) -> str | None:
    """As a curator types them: `bhava: Surrender; kshetra: Tiruvarur`."""
    return "; ".join(f"{each.category}: {each.name}" for each in tags) or None


def tags_in(text: str | None, curator: str | None = None) -> tuple[Tag, ...]:
    """A tag that the reference tables know needs no category."""
    named = dict.fromkeys(_named(each) for each in (text or "").split(";") if each.strip())
    return tuple(
        Tag(category=kind, name=name, attribution=Attribution(curator=curator)) for kind, name in named
    )


def _named(text: str) -> tuple[Any, str]:
    category, _, name = (" ".join(each.split()) for each in text.rpartition(":"))
    usual_category, name = _known().get(name.casefold(), ("", name))
    category = category.lower() or usual_category
    if category not in _CATEGORIES or not 0 < len(name) <= _LONGEST:
        raise EditError(
            f"{text.strip()[:_LONGEST]!r} is no tag; write one as “category: name”, "
            f"with a category of {', '.join(_CATEGORIES)}"
        )
    return category, name


@cache
def _known() -> dict[str, tuple[str, str]]:
    return {row["name"].casefold(): (row["category"], row["name"]) for row in rows_of("tags")}
