"""Lots, samples and rulings."""

from typing import Annotated

from pydantic import Field

from grantha_application.requests import sampling
from grantha_application.requests.rulings import ruling
from grantha_catalogue.queries import samples
from grantha_catalogue.reports.causes import Cause, causes
from grantha_contracts.events.judgements import RulingMade
from grantha_contracts.record import SectionType
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import Body, Id, Name, Number, PathId, Signed
from grantha_web.models import TheCatalogue

router = admin_router("review")


class DrawRequest(Body):
    lot: Name
    seed: Number | None = None
    allowed: Annotated[int, Field(ge=0, le=20)] | None = None
    """Faults to forgive. More make a longer sample."""


class VerdictRequest(Signed):
    krithi_id: Id
    is_right: bool
    """If not, the reason is the fault."""


class RulingRequest(Signed):
    source: Name
    heading: SectionType
    means: SectionType | None = None
    """Null withdraws the ruling."""
    composer: Name | None = None


@router.get("/reviews/causes")
def list_causes(catalogue: TheCatalogue) -> list[Cause]:
    return causes(catalogue)


@router.get("/lots")
def list_lots(catalogue: TheCatalogue) -> list[samples.Lot]:
    return samples.lots(catalogue)


@router.get("/samples")
def list_samples(catalogue: TheCatalogue) -> list[samples.Sample]:
    return samples.samples(catalogue)


@router.get("/samples/{sample_id}")
def get_sample(catalogue: TheCatalogue, sample_id: PathId) -> samples.Sample:
    return samples.sample(catalogue, sample_id)


@router.get("/krithis/{krithi_id}/faults")
def list_faults(catalogue: TheCatalogue, krithi_id: PathId) -> list[samples.FoundFault]:
    """What samples have found wrong with it, until a person accepts it on its own."""
    return samples.faults_of(catalogue, krithi_id)


@router.post("/samples")
def draw_sample(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: DrawRequest) -> Receipt:
    """The receipt's `correlationId` is the sample's id."""
    drawn = sampling.draw(
        catalogue, sampling.lot_named(catalogue, body.lot), user.signs(), body.seed, body.allowed
    )
    return desk.submit([drawn], drawn.sample_id)


@router.post("/samples/{sample_id}/verdicts")
def give_verdict(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, sample_id: PathId, body: VerdictRequest
) -> Receipt:
    sample = samples.sample(catalogue, sample_id)
    return desk.submit(
        sampling.verdict(catalogue, sample, body.krithi_id, body.is_right, user.signs(body.reason))
    )


@router.post("/samples/{sample_id}/accept")
def accept_lot(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, sample_id: PathId, body: Signed
) -> Receipt:
    sample = samples.sample(catalogue, sample_id)
    return desk.submit([sampling.accept(sample, user.signs(body.reason), samples.samples(catalogue))])


@router.post("/samples/{sample_id}/undo")
def undo_lot(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, sample_id: PathId, body: Signed
) -> Receipt:
    return desk.submit([sampling.undo(samples.sample(catalogue, sample_id), user.signs(body.reason))])


@router.get("/rulings")
def list_rulings(catalogue: TheCatalogue) -> list[RulingMade]:
    return samples.rulings(catalogue)


@router.post("/rulings")
def make_ruling(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: RulingRequest) -> Receipt:
    made = ruling(catalogue, body.source, body.heading, body.means, body.composer, user.signs(body.reason))
    return desk.submit([made])
