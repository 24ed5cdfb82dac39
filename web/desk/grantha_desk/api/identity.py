"""Which witnesses are one work, and what names mean."""

from typing import Annotated, Literal

from pydantic import Field

from grantha_application.parting import splitting, unmerging
from grantha_application.requests.decisions import judgements
from grantha_carnatic.names import naming
from grantha_carnatic.names.strangers import strangers
from grantha_catalogue.queries import lineage, listing, names, statements
from grantha_catalogue.queries.batches import Batches
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.listing import Listed, Page, page_of
from grantha_catalogue.queries.witnesses import possible_duplicates
from grantha_contracts.events.judgements import NameDefined
from grantha_contracts.identity import Entity, NameKind
from grantha_contracts.model import Model
from grantha_desk.access import AsCurator
from grantha_desk.api.reviews import as_seen
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk, accepts_seen
from grantha_web.inputs import Id, Limit, Name, Number, Offset, PathId, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem, wrong_field

router = admin_router("identity")
MOST_NEW_NAMES = 1000


class Duplicate(Model):
    krithis: tuple[Listed, ...]
    similarity: float
    reasons: tuple[str, ...]


class Judgement(Signed):
    other_id: Id
    judgement: Literal["same", "different"]
    """`same` merges them, which is also how a krithi is mapped to an existing one."""
    seen_version: Number | None = None
    other_seen_version: Number | None = None


class Split(Signed):
    witness_ids: Annotated[list[Id], Field(min_length=1, max_length=1000)]
    """The witnesses that leave the krithi. The others keep its id, its edits and its approval."""
    seen_version: Number | None = None


class NameRequest(Signed):
    verdict: naming.Verdict
    kind: NameKind
    name: Name
    meaning: Name | None = None
    """For `alias` and `choose`: an id or a known name."""
    mela: Annotated[int, Field(ge=1, le=72)] | None = None
    parent: Name | None = None
    composer: Name | None = None
    """Only in this composer's works."""


class NewNames(Signed):
    kind: NameKind
    names: Annotated[list[Name], Field(min_length=1, max_length=MOST_NEW_NAMES)]


class Unlike(Model):
    names: list[str]
    """Those that may be confirmed as new together, the commonest first."""
    left: dict[str, str]
    """For each of the others, why it needs a decision of its own."""


class NameWithdrawal(Signed):
    kind: NameKind
    name: Name
    composer_id: Name | None = None


@router.get("/duplicates")
def list_duplicates(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50) -> Page[Duplicate]:
    pairs = possible_duplicates(catalogue)
    shown = pairs[offset : offset + limit]
    cards = listing.cards(catalogue, [krithi_id for pair in shown for krithi_id in pair[:2]])
    items = [
        Duplicate(krithis=(cards[first], cards[second]), similarity=similarity, reasons=tuple(reasons))
        for first, second, similarity, reasons in shown
        if first in cards and second in cards
    ]
    return Page(items=items, total=len(pairs), offset=offset, limit=limit)


@router.post("/krithis/{krithi_id}/judgements")
def judge(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: Judgement
) -> Receipt:
    """Merge two krithis, or keep them apart for good."""
    other_id = catalogue.current(body.other_id) if body.other_seen_version is None else body.other_id
    other = as_seen(catalogue, other_id, body.other_seen_version)
    ids = {as_seen(catalogue, krithi_id, body.seen_version).id, other.id}
    if len(ids) < 2:
        raise Problem(422, "These are one krithi already. To part its witnesses, split it.")
    sides = [_witnesses(catalogue, each) for each in sorted(ids)]
    return desk.submit(judgements(sides, body.judgement, user.signs(body.reason)))


@router.post("/krithis/{krithi_id}/split")
def split(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: Split) -> Receipt:
    members = set(_witnesses(catalogue, as_seen(catalogue, krithi_id, body.seen_version).id))
    leaving = set(body.witness_ids)
    if not leaving < members:
        raise wrong_field("witnessIds", "Choose some of the krithi's witnesses, and leave at least one.")
    return desk.submit(splitting(catalogue, krithi_id, leaving, members - leaving, user.signs(body.reason)))


@router.post("/krithis/{krithi_id}/unmerge")
def unmerge(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: Signed
) -> Receipt:
    """Undo a merge, given the id that was merged away. Both krithis get back their ids and reviews."""
    return desk.submit(unmerging(desk.store, catalogue, krithi_id, user.signs(body.reason)))


@router.get("/krithis/{krithi_id}/lineage")
def list_lineage(catalogue: TheCatalogue, krithi_id: PathId) -> list[lineage.MergeOrSplit]:
    """Its merges and splits, the latest first."""
    return lineage.links(catalogue, krithi_id)


@router.get("/names")
def list_names(
    catalogue: TheCatalogue,
    kind: NameKind | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
    batch: Id | None = None,
) -> Page[names.WaitingName]:
    return page_of(waiting_in(catalogue, kind, batch), offset, limit)


@router.get("/names/new")
def list_new_names(catalogue: TheCatalogue, kind: NameKind, batch: Id | None = None) -> Unlike:
    """Which of the 1,000 commonest waiting names are like no known one."""
    return unlike_any(catalogue, kind, waiting_in(catalogue, kind, batch))


@router.post("/names/new")
def confirm_new_names(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: NewNames) -> Receipt:
    """Confirm several names as new in one decision. If any is like a known one, none is confirmed."""
    found, signature = strangers(catalogue.reference(), body.kind, body.names), user.signs(body.reason)
    if found.left:
        raise wrong_field("names", " ".join(f"“{name}”: {why}." for name, why in found.left.items()))
    return desk.submit([NameDefined(**each._asdict(), signature=signature) for each in found.new])


@router.post("/names")
def define_name(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: NameRequest) -> Receipt:
    meant = naming.define(catalogue.reference(), **body.model_dump(exclude={"reason"}))
    return desk.submit([NameDefined(**meant._asdict(), signature=user.signs(body.reason))])


@router.get("/names/settled", name="list_settled_names")
def list_defined_names(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50) -> Page[NameDefined]:
    """The names that curators have defined, the latest first. To change one, define it again."""
    return page_of(statements.defined_names(catalogue), offset, limit)


@router.post("/names/withdrawals")
def withdraw_name(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: NameWithdrawal) -> Receipt:
    asked = body.kind, body.name, body.composer_id
    for each in statements.defined_names(catalogue):
        if (each.entity.kind, each.name, each.composer_id) == asked:
            return desk.submit([each.but(is_withdrawn=True, signature=user.signs(body.reason))])
    raise Problem(409, f"No curator's word on {body.name!r} stands. Load the page again.")


@router.get("/reference/{kind}", dependencies=[accepts_seen])
def list_reference(
    catalogue: TheCatalogue, kind: NameKind, offset: Offset = 0, limit: Limit = 200
) -> Page[Entity]:
    return page_of([*map(catalogue.facts().corrected, catalogue.reference().entities(kind))], offset, limit)


def waiting_in(catalogue: Catalogue, kind: NameKind | None, batch: str | None) -> list[names.WaitingName]:
    return names.waiting_names(catalogue, kind, Batches(catalogue).find(batch) if batch else None)


def unlike_any(catalogue: Catalogue, kind: NameKind, waiting: list[names.WaitingName]) -> Unlike:
    of_kind = [each.name for each in waiting if each.kind == kind and each.status != "unsure"]
    found = strangers(catalogue.reference(), kind, of_kind[:MOST_NEW_NAMES])
    return Unlike(names=[each.name for each in found.new], left=found.left)


def _witnesses(catalogue: Catalogue, krithi_id: str) -> list[str]:
    if not (proposal := catalogue.krithi(krithi_id).proposal):
        raise Problem(409, f"No witness attests {krithi_id} any more.")
    return [witness.id for witness in proposal.composition.witnesses]
