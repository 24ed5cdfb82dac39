"""Reading the catalogue."""

from typing import Annotated, Literal

from fastapi import Query

from grantha_carnatic.music.melas import melakartas, scale_of
from grantha_carnatic.names.facts import RagaFacts
from grantha_catalogue.queries import history
from grantha_catalogue.queries.catalogue import Krithi, NotFound
from grantha_catalogue.queries.facets import facet
from grantha_catalogue.queries.listing import Page, listed, page_of
from grantha_catalogue.queries.names import Scale, aliases, scales
from grantha_catalogue.search.finding import Hit
from grantha_contracts.identity import Entity
from grantha_contracts.model import Model
from grantha_contracts.standing import State
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import accepts_seen
from grantha_web.browsing import Browsing, Counted, Subject, counted, found
from grantha_web.inputs import Limit, Line, Offset, PathId
from grantha_web.models import TheCatalogue

router = admin_router("catalogue")


class AdminBrowsing(Browsing):
    state: State | Literal[""] = ""
    grade: Line = ""
    has: Literal["sources", "scripts", "deity", "temple", "notation", ""] = ""
    """As the dashboard counts its coverage."""


class Alias(Model):
    name: str
    composer_id: str | None


class RagaDetails(Model):
    entity: Entity
    melakarta: Entity | None
    swaras: tuple[str, ...]
    """The swaras of the raga's mela."""
    scales: tuple[Scale, ...]
    """The raga's scales, as sources print them."""
    aliases: tuple[Alias, ...]
    facts: RagaFacts


@router.get("/krithis", dependencies=[accepts_seen])
def list_krithis(catalogue: TheCatalogue, browsing: Annotated[AdminBrowsing, Query()]) -> Page[Hit]:
    return found(catalogue, browsing, browsing.state)


@router.get("/krithis/{krithi_id}")
def get_krithi(catalogue: TheCatalogue, krithi_id: PathId) -> Krithi:
    """A merged id gives the krithi that it is now."""
    return catalogue.krithi(catalogue.current(krithi_id))


@router.get("/krithis/{krithi_id}/votes")
def list_votes(catalogue: TheCatalogue, krithi_id: PathId) -> list[history.PastVote]:
    return history.votes(catalogue, krithi_id)


@router.get("/krithis/{krithi_id}/decisions")
def list_decisions(catalogue: TheCatalogue, krithi_id: PathId) -> list[history.PastDecision]:
    return history.decisions(catalogue, krithi_id)


@router.get("/krithis/{krithi_id}/revisions")
def list_revisions(catalogue: TheCatalogue, krithi_id: PathId) -> list[history.Revision]:
    return history.revisions(catalogue, krithi_id)


@router.get("/subjects/{subject}", dependencies=[accepts_seen])
def list_subjects(
    catalogue: TheCatalogue, subject: Subject, offset: Offset = 0, limit: Limit = 200
) -> Page[Counted]:
    """What there is to browse by, the commonest first."""
    return page_of(counted(catalogue, subject), offset, limit)


@router.get("/ragas/{raga_id}", dependencies=[accepts_seen])
def get_raga(catalogue: TheCatalogue, raga_id: PathId) -> RagaDetails:
    reference = catalogue.reference()
    if not (raga := reference.entity("raga", raga_id)):
        raise NotFound(f"No raga has the id {raga_id}.")
    krithis = [each.id for each in listed(catalogue, [facet("raga", raga_id)], limit=200).items]
    facts = catalogue.facts().of_raga(raga)
    return RagaDetails(
        entity=raga.but(mela=facts.mela),
        facts=facts,
        melakarta=melakartas()[facts.mela - 1] if facts.mela else None,
        swaras=scale_of(facts.mela) if facts.mela else (),
        scales=tuple(scales(catalogue, raga_id, krithis)),
        aliases=tuple(
            Alias(name=name, composer_id=who) for name, _, who in aliases(catalogue, reference, raga)
        ),
    )
