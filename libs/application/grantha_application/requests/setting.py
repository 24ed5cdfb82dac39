"""Setting one field of many krithis in one decision."""

from collections.abc import Sequence
from typing import Literal

from grantha_application.requests.decisions import decision_on
from grantha_application.requests.editing import editing
from grantha_catalogue.queries.catalogue import Catalogue, Conflict, NotFound
from grantha_catalogue.queries.listing import listed
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.standing import Change

SharedField = Literal[
    "composer",
    "composerDoubt",
    "musicalForm",
    "language",
    "raga",
    "tala",
    "deity",
    "temple",
    "templeLocation",
]
MOST_AT_ONCE = 20_000


def setting(
    catalogue: Catalogue,
    facets: Sequence[str],
    field: SharedField,
    value: str | None,
    signature: Signature,
    seen_total: int | None = None,
) -> list[DecisionSubmitted]:
    """An edit of each krithi that has all the facets. `seen_total` is how many the curator saw listed."""
    if not facets:
        raise Conflict("Choose the krithis by at least one filter, such as their composer or their source.")
    page = listed(catalogue, facets, limit=MOST_AT_ONCE)
    if not page.items:
        raise NotFound("No krithi passes that filter.")
    if page.total > MOST_AT_ONCE:
        raise Conflict(
            f"{page.total} krithis pass that filter. At most {MOST_AT_ONCE} can be edited at once."
        )
    if seen_total not in (None, page.total):
        raise Conflict(f"{page.total} krithis pass that filter now, and you saw {seen_total}.")
    asked = Change(field=field, value=value)
    return [
        decision_on(each, "edit", signature, changes=[editing(catalogue, each, asked)]).but(is_bulk=True)
        for each in catalogue.krithis([row.id for row in page.items])
    ]
