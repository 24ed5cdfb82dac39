"""The queue, and a curator's decisions."""

from collections import Counter
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from grantha_application.requests.decisions import decision_on, in_bulk, overriding
from grantha_catalogue.queries import reviews
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_catalogue.queries.facets import facet
from grantha_catalogue.queries.history import changed_since
from grantha_catalogue.queries.listing import Listed, Page, cards, listed
from grantha_contracts.composition import Difference
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.record import SectionType
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Desk, Receipt, TheDesk
from grantha_web.inputs import Body, Filters, Id, Line, Number, PathId, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem, wrong_field

router = admin_router("review")

FILTERS = ("source", "tier", "format", "composer", "confidence", "reason", "lot")
_STALE = "It has changed since you saw it."
_Verdict = Literal["accept", "reject", "accept-enrichment", "reject-enrichment"]


class Queue(Filters):
    queue: Literal["review", "generated"] = "review"
    """`generated` has the enrichments, which are reviewed apart from the sources' text."""
    source: Line = ""
    tier: Line = ""
    format: Line = ""
    composer: Line = ""
    confidence: Line = ""
    reason: Line = ""
    lot: Line = ""
    order: Literal["confidence", "impact"] = "confidence"
    offset: int = Field(default=0, ge=0, le=10**7)
    limit: int = Field(default=50, ge=1, le=200)

    def facets(self) -> list[str]:
        chosen = [(f"{self.queue}/{name}", getattr(self, name)) for name in FILTERS]
        return [facet(name, value) for name, value in (("queue", self.queue), *chosen) if value]


class Seen(Signed):
    seen_version: Number
    """The `standingVersion` that you decided on. If it is no longer the latest, the answer is 409."""


class Decision(Seen):
    action: _Verdict | Literal["publish", "withdraw", "undo"]
    publish: bool = True
    """Whether accepting also publishes."""
    seen_enrichment: Number | None = None
    """For a decision on an enrichment: its version. Default: the latest."""
    undoes: Annotated[int, Field(gt=0, lt=2**63)] | None = None
    """For `undo`: the `sequence` in the signature of the decision. Default: the latest that is in force."""


class Override(Seen):
    sections: Annotated[list[SectionType], Field(min_length=1, max_length=200)] | None = None
    """Null takes the override back."""


class Chosen(Body):
    id: Id
    seen_version: Number


class BulkDecision(Signed):
    action: _Verdict
    krithis: Annotated[list[Chosen], Field(min_length=1, max_length=1000)]
    confirm_low: bool = False


class BulkReceipt(Receipt):
    decided: int
    refused: dict[str, tuple[str, ...]]
    """The reasons, by krithi."""


@router.get("/reviews")
def list_reviews(catalogue: TheCatalogue, queue: Annotated[Queue, Query()]) -> Page[Listed]:
    return listed(catalogue, queue.facets(), queue.order, queue.offset, queue.limit)


@router.post("/reviews/bulk")
def decide_in_bulk(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: BulkDecision
) -> BulkReceipt:
    """Each is decided or refused on its own. Accepting any with a LOW vote needs `confirmLow`."""
    seen = {each.id: each.seen_version for each in body.krithis}
    rows = cards(catalogue, list(seen)).values()
    if (
        (low := sum(row.confidence == "LOW" for row in rows))
        and body.action == "accept"
        and not body.confirm_low
    ):
        raise Problem(409, f"The vote is LOW on {low} of these {len(seen)}.", confirm="confirmLow")
    enrichments = reviews.enrichment_versions(catalogue, seen)
    kept_out = {row.id for row in rows if row.state == "accepted"}  # a curator kept these unpublished
    decisions = [
        DecisionSubmitted(
            krithi_id=krithi_id,
            action=body.action,
            seen_version=version,
            seen_enrichment=enrichments.get(krithi_id),
            publish=krithi_id not in kept_out,
            signature=user.signs(body.reason),
        )
        for krithi_id, version in seen.items()
    ]
    decisions, left = in_bulk(catalogue, decisions)
    receipt, refusals = desk.decide(decisions, Counter(left.values()))
    refused = {each.krithi_id: each.reasons for each in refusals}
    refused |= {krithi_id: (f"{why}, so it is decided on its own",) for krithi_id, why in left.items()}
    return BulkReceipt(**dict(receipt), decided=len(seen) - len(refused), refused=refused)


@router.post("/krithis/{krithi_id}/decisions")
def decide(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: Decision
) -> Receipt:
    krithi = as_seen(catalogue, krithi_id, body.seen_version)
    decision = decision_on(krithi, body.action, user.signs(body.reason), publish=body.publish)
    if body.seen_enrichment is not None:
        decision = decision.but(seen_enrichment=body.seen_enrichment)
    if body.undoes and body.action == "undo":
        decision = decision.but(undoes=body.undoes)
    return put_one(desk, catalogue, decision)


@router.post("/krithis/{krithi_id}/override")
def override_vote(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: Override
) -> Receipt:
    as_seen(catalogue, krithi_id, body.seen_version)
    if body.sections and not body.reason:
        raise wrong_field("reason", "An override needs a reason.")
    return desk.submit([overriding(catalogue, krithi_id, body.sections, user.signs(body.reason))])


def as_seen(catalogue: Catalogue, krithi_id: str, version: int | None) -> Krithi:
    if (now := catalogue.current(krithi_id)) != krithi_id:
        raise Problem(409, _STALE, differences=[Difference(field="merged into", before=None, after=now)])
    krithi = catalogue.krithi(krithi_id)
    if version not in (None, krithi.standing_version):
        raise Problem(409, _STALE, differences=changed_since(catalogue, krithi_id, version or 0))
    return krithi


def put_one(desk: Desk, catalogue: Catalogue, decision: DecisionSubmitted) -> Receipt:
    receipt, refusals = desk.decide([decision])
    for refusal in refusals:
        if refusal.stale:
            changed = changed_since(catalogue, decision.krithi_id, decision.seen_version)
            raise Problem(409, _STALE, refusal.reasons, changed)
        raise Problem(422, "The decision is refused.", refusal.reasons)
    return receipt
