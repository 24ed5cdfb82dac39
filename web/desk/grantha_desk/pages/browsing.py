"""The catalogue: searching, browsing, a krithi and a raga."""

from typing import Annotated, Any, get_args

from fastapi import APIRouter, Query, Request, Response

from grantha_application.requests.setting import SharedField
from grantha_carnatic.records.leading import in_reading_order, is_edited_text, printed_source
from grantha_catalogue.queries import history, lineage, samples
from grantha_catalogue.queries.catalogue import Krithi, NotFound
from grantha_catalogue.reports.decisions import past_requests
from grantha_contracts.composition import AttestedVariant
from grantha_contracts.record import Script
from grantha_desk.api import evidence, krithis
from grantha_desk.pages.rendering import render
from grantha_web.browsing import Subject, counted
from grantha_web.inputs import Offset, PathId
from grantha_web.models import TheCatalogue

router = APIRouter()


@router.get("/krithis")
def search(
    request: Request, catalogue: TheCatalogue, asked: Annotated[krithis.AdminBrowsing, Query()]
) -> Response:
    reference = catalogue.reference()
    chosen = {
        name: entity.name if (entity := reference.entity(name, value)) else value  # type: ignore[arg-type]
        for name, value in asked.model_dump(exclude={"q", "offset", "limit"}).items()
        if value
    }
    page, fields = krithis.list_krithis(catalogue, asked), get_args(SharedField)
    return render(request, "krithis.html", asked=asked, chosen=chosen, page=page, shared_fields=fields)


@router.get("/decisions")
def decisions(request: Request, catalogue: TheCatalogue, offset: Offset = 0) -> Response:
    return render(request, "decisions.html", page=past_requests(catalogue, offset, 50))


@router.get("/browse/{subject}")
def browse(request: Request, catalogue: TheCatalogue, subject: Subject) -> Response:
    values = sorted(counted(catalogue, subject), key=lambda each: each.name.casefold())
    return render(request, "browse.html", subject=subject, values=values)


@router.get("/ragas/{raga_id}")
def raga(request: Request, catalogue: TheCatalogue, raga_id: PathId, offset: Offset = 0) -> Response:
    found = krithis.get_raga(catalogue, raga_id)
    page = krithis.list_krithis(catalogue, krithis.AdminBrowsing(raga=raga_id, offset=offset))
    return render(request, "raga.html", raga=found, page=page)


@router.get("/krithis/{krithi_id}")
def krithi_page(
    request: Request, catalogue: TheCatalogue, krithi_id: PathId, script: Script | None = None
) -> Response:
    krithi = krithis.get_krithi(catalogue, krithi_id)
    return render(
        request,
        "krithi.html",
        evidence=evidence.get_source_evidence(catalogue, krithi.id),
        votes=history.votes(catalogue, krithi.id),
        decisions=history.decisions(catalogue, krithi.id),
        revisions=history.revisions(catalogue, krithi.id),
        faults=samples.faults_of(catalogue, krithi.id),
        lineage=lineage.links(catalogue, krithi.id),
        **_lyric(krithi, script),
    )


@router.get("/krithis/{krithi_id}/sheet")
def sheet(
    request: Request, catalogue: TheCatalogue, krithi_id: PathId, script: Script | None = None
) -> Response:
    return render(request, "sheet.html", **_lyric(krithis.get_krithi(catalogue, krithi_id), script))


def _lyric(krithi: Krithi, script: Script | None) -> dict[str, Any]:
    """The best text in one script, and beside it each school's."""
    if not (record := krithi.as_proposed):
        raise NotFound(f"Krithi {krithi.id} has no record. Its merge waits in the review queue.")
    waiting = krithi.unreviewed_enrichment.lyric_variants if krithi.unreviewed_enrichment else ()
    kept = [each for each in record.lyric_variants if not (waiting and each.generated)]
    ranked = in_reading_order([*kept, *waiting])
    scripts = list(dict.fromkeys(variant.script for variant in ranked))
    chosen = script if script in scripts else next(iter(scripts), None)
    shown: dict[str | None, AttestedVariant] = {}
    for variant in ranked:
        if (variant.script == chosen and not shown) or (variant.school and variant.script == chosen):
            shown.setdefault(variant.school, variant)
    for variant in (each for each in ranked if each.school):
        shown.setdefault(variant.school, variant)
    return {
        "krithi": krithi,
        "record": record,
        "scripts": scripts,
        "script": chosen,
        "shown": list(shown.values()),
        "printed": [
            it for each in shown.values() if is_edited_text(each) and (it := printed_source(ranked, each))
        ],
        "noted": ranked,
    }
