"""A curator's ruling on what a source means by a heading, as an event."""

from grantha_carnatic.documents.sources import site_name
from grantha_carnatic.names.naming import BadName, known
from grantha_catalogue.queries import samples
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.listing import tally
from grantha_contracts.events.judgements import RulingMade, Signature
from grantha_contracts.record import SectionType


def ruling(
    catalogue: Catalogue,
    source: str,
    heading: SectionType,
    means: SectionType | None,
    composer: str | None,
    signature: Signature,
) -> RulingMade:
    """With no `means`, the event withdraws the ruling that is in force."""
    composer_id = known(catalogue.reference(), "composer", composer).id if composer else None
    made = RulingMade(
        source_name=site_name(source),
        composer_id=composer_id,
        heading=heading,
        means=means,
        signature=signature,
    )
    if means == heading:
        raise BadName("a heading means itself without a ruling")
    if not means and made.key not in [each.key for each in samples.rulings(catalogue)]:
        raise NotFound("No such ruling stands.")
    if means and made.source_name not in {
        *tally(catalogue, "source"),
        *(each.name for each in catalogue.rules().sources),
    }:
        raise NotFound(f"No source is called {source!r}.")
    return made
