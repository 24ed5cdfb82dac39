"""Reading the catalogue."""

from contextlib import suppress
from typing import Annotated, Literal, get_args

from fastapi import Query
from pydantic import Field

from grantha_carnatic import _naming as naming
from grantha_carnatic._melas import melakartas, scale_of
from grantha_catalogue._queries import history
from grantha_catalogue._queries.cards import facet
from grantha_catalogue._queries.catalogue import Catalogue, Krithi, NotFound
from grantha_catalogue._queries.listing import Page, listed, page_of, tally
from grantha_catalogue._queries.names import Scale, aliases, scales
from grantha_catalogue._queries.search import Hit, search
from grantha_contracts.identity import Entity, NameKind
from grantha_contracts.model import Model
from grantha_contracts.standing import Assurance, State
from grantha_desk._api.inputs import Filters, Limit, Line, Offset, PathId, admin_router
from grantha_desk._desk import Desk, TheCatalogue, TheDesk

router = admin_router("catalogue")

Subject = Literal["raga", "tala", "composer", "deity", "temple", "tag", "source"]


class Browsing(Filters):
    q: Line = ""
    """Part of a title or a line, in any script or spelling."""
    raga: Line = ""
    """By id or by name, as are tala, composer and deity. The rest take a value of /v1/admin/subjects."""
    tala: Line = ""
    composer: Line = ""
    deity: Line = ""
    temple: Line = ""
    tag: Line = ""
    source: Line = ""
    assurance: Assurance | Literal[""] = ""
    corroborated: Literal["true", "false", ""] = ""
    """Whether independent sources agree on it."""
    offset: int = Field(default=0, ge=0, le=10**7)
    limit: int = Field(default=50, ge=1, le=200)


class AdminBrowsing(Browsing):
    state: State | Literal[""] = ""


class Counted(Model):
    value: str
    name: str
    krithis: int


class Alias(Model):
    name: str
    composer_id: str | None


class RagaDetails(Model):
    entity: Entity
    melakarta: Entity | None
    swaras: tuple[str, ...]
    """Of its mela."""
    scales: tuple[Scale, ...]
    """As sources print them."""
    aliases: tuple[Alias, ...]


def found(
    desk: Desk, catalogue: Catalogue, browsing: Browsing, state: str, *, in_canon: bool = False
) -> Page[Hit]:
    """The canon is not searched by what waits for review, or by a lyric that it leaves out."""
    chosen = browsing.model_dump(exclude={"q", "offset", "limit"}) | {"state": state}
    for kind in filter(chosen.get, get_args(NameKind)):
        with suppress(naming.BadName):  # an unresolved name is browsed as it is printed
            chosen[kind] = naming.known(desk.reference(catalogue), kind, chosen[kind]).id
    own = ("deity", "temple", "tag") if in_canon else ()
    facets = [
        facet(f"canon/{name}" if name in own else name, value) for name, value in chosen.items() if value
    ]
    if browsing.q:
        return search(catalogue, browsing.q, facets, browsing.offset, browsing.limit, misfits=not in_canon)
    return Page[Hit].model_validate(
        listed(catalogue, facets, "title", browsing.offset, browsing.limit).model_dump()
    )


@router.get("/krithis")
def list_krithis(
    desk: TheDesk, catalogue: TheCatalogue, browsing: Annotated[AdminBrowsing, Query()]
) -> Page[Hit]:
    return found(desk, catalogue, browsing, browsing.state)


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


@router.get("/subjects/{subject}")
def list_subjects(
    desk: TheDesk, catalogue: TheCatalogue, subject: Subject, offset: Offset = 0, limit: Limit = 200
) -> Page[Counted]:
    """What there is to browse by, the commonest first."""
    return page_of(counted(desk, catalogue, subject), offset, limit)


def counted(desk: TheDesk, catalogue: Catalogue, subject: str) -> list[Counted]:
    reference, kind = desk.reference(catalogue), subject.rpartition("/")[2]
    names = {entity.id: entity.name for entity in reference.entities(kind)}  # type: ignore[arg-type]
    return [
        Counted(value=value, name=names.get(value, value), krithis=count)
        for value, count in tally(catalogue, subject).items()
    ]


@router.get("/ragas/{raga_id}")
def get_raga(desk: TheDesk, catalogue: TheCatalogue, raga_id: PathId) -> RagaDetails:
    reference = desk.reference(catalogue)
    if not (raga := reference.entity("raga", raga_id)):
        raise NotFound(f"No raga has the id {raga_id}.")
    krithis = [each.id for each in listed(catalogue, [facet("raga", raga_id)], limit=200).items]
    return RagaDetails(
        entity=raga,
        melakarta=melakartas()[raga.mela - 1] if raga.mela else None,
        swaras=scale_of(raga.mela) if raga.mela else (),
        scales=tuple(scales(catalogue, raga_id, krithis)),
        aliases=tuple(
            Alias(name=name, composer_id=who) for name, _, who in aliases(catalogue, reference, raga)
        ),
    )
