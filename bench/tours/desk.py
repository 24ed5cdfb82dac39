"""Every route and page of the desk. Each function is a leg of the tour, and stands alone."""

from typing import Any

from bench.tours.tour import Tour, web_pages
from grantha_catalogue.queries.catalogue import Krithi
from grantha_contracts.composition import WitnessRef
from tests.support.invented import BOOK_SOURCE, PAGE_SOURCE
from tests.support.site import serving

API, SITE = "/v1/admin", "index.example"
LOT = f"{PAGE_SOURCE}, read by html"


def _witness(krithi: Krithi, source: str) -> WitnessRef:
    assert krithi.composition
    return next(each for each in krithi.composition.witnesses if each.source_name == source)


def _largest_batch(tour: Tour) -> str:
    return str(max(tour.client.get(f"{API}/imports").json()["items"], key=lambda each: each["total"])["id"])


def reading(tour: Tour) -> None:
    krithi, waiting, batch = tour.printed, tour.waiting().id, _largest_batch(tour)
    book, page = _witness(krithi, BOOK_SOURCE), _witness(krithi, PAGE_SOURCE)
    tour.post(f"{API}/documents/{book.document_id}/proof")
    of_one = ("", "/votes", "/decisions", "/revisions", "/source-evidence", "/faults", "/lineage")
    tour.get(*(f"{API}/krithis/{krithi.id}{rest}" for rest in of_one))
    tour.get(*(f"/krithis/{krithi.id}{rest}" for rest in ("", "/sheet", "/lines")))
    tour.get(*(f"/review/{waiting}{rest}" for rest in ("", "/next", f"/others?words={tour.line}")))
    tour.get(f"/review/{krithi.id}", f"/duplicates/{krithi.id}/{waiting}")
    for place in (f"witnesses/{book.id}", f"documents/{book.document_id}"):
        tour.get(f"{API}/{place}/pages/{book.page_range}")
    for place in (f"witnesses/{page.id}", f"documents/{page.document_id}"):
        tour.get(f"{API}/{place}/snapshot")
    for each in (book, page):
        tour.get(f"{API}/witnesses/{each.id}/explanation", f"{API}/documents/{each.document_id}/marks")
        tour.get(f"/witnesses/{each.id}/explanation", f"/witnesses/{each.id}/lines")
        tour.get(f"/documents/{each.document_id}")
    for root in (API, ""):
        for rest in (
            *("krithis", "krithis?state=published&tala=adi", f"krithis?q={tour.line}", "krithis?offset=1500"),
            *("ragas/abheri", "lots", "rulings", "duplicates", "names", "names/settled", "facts", "imports"),
            *(f"names?batch={batch}", f"imports/{batch}", "retractions"),
            *("sources", "decisions", "words", "words?language=te"),
        ):
            tour.get(f"{root}/{rest}")
    for rest in (
        *("subjects/raga", "reviews", "reviews?queue=generated", "reviews/causes", "samples", "habits"),
        *("names/new?kind=raga", "reference/raga", "reference/raga/todi/facts", f"imports/{batch}/items"),
        *("marked-documents", "quality/dashboard", "extraction-queue/stats", "failures", "words/rulings"),
    ):
        tour.get(f"{API}/{rest}")
    tour.get(
        "/", "/sign-in", "/queue", "/queue?queue=generated", f"/queue?source={PAGE_SOURCE}&order=confidence"
    )
    tour.get("/names/raga/options", "/browse/raga", "/facts/raga/todi", "/pipeline", "/transcribe", "/marks")
    tour.get("/words/ruled", f"/imports/{batch}/lines", f"/retractions?source={PAGE_SOURCE}")
    tour.get(f"{API}/imports/{batch}/report")


def deciding(tour: Tour) -> None:
    def on(krithi: Krithi, route: str, **body: Any) -> Any:
        return tour.post(route.format(krithi.id), seenVersion=tour.krithi(krithi.id).standing_version, **body)

    decision = on(tour.waiting(), f"{API}/krithis/{{}}/decisions", action="accept")["correlationId"]
    tour.get(f"{API}/decisions/{decision}/effect")
    tour.post(f"{API}/decisions/{decision}/undo")
    several = [
        {"id": it.id, "seenVersion": it.standing_version} for it in (tour.waiting() for _ in range(20))
    ]
    tour.post(f"{API}/reviews/bulk", action="accept", krithis=several, confirmLow=True)
    krithi, deity = tour.published(), {"field": "deity", "value": "Rama"}
    tour.post(f"{API}/krithis/{krithi.id}/edit-preview", **deity)
    tour.send(f"/review/{krithi.id}/preview", data=deity)
    on(krithi, "/review/{}/lyric")
    on(krithi, f"{API}/krithis/{{}}/edits", reason="Timing", **deity)
    on(
        krithi,
        f"{API}/krithis/{{}}/override",
        reason="Timing",
        sections=["PALLAVI", "ANUPALLAVI", "CHARANAM"],
    )
    first, second = tour.published(), tour.published()
    tour.post(f"{API}/krithis/{first.id}/judgements", otherId=second.id, judgement="same")
    tour.post(f"{API}/krithis/{tour.merged(first.id, second.id)}/unmerge")
    tour.post(f"{API}/krithis/{krithi.id}/split", witnessIds=[_witness(krithi, PAGE_SOURCE).id])
    name = {"kind": "raga", "name": tour.unknown_raga()}
    tour.post(f"{API}/names", verdict="alias", meaning="todi", **name)
    tour.post(f"{API}/names/withdrawals", **name)
    tour.post(
        f"{API}/names/new",
        kind="raga",
        names=tour.client.get(f"{API}/names/new?kind=raga").json()["names"][:1],
    )
    tour.post(f"{API}/reference/raga/kanada/facts", fact="mela", value="28", reason="Timing")
    tour.post(f"{API}/rulings", source="shivkumar.org", heading="ANUPALLAVI", means="SAMASHTI_CHARANAM")
    word, language = tour.doubtful_word()
    tour.post(f"{API}/words/rulings", word=word, spelling=f"{word}m", language=language)
    version = tour.client.get(f"{API}/sources").json()["version"]
    tour.post(f"{API}/sources", seenVersion=version, reason="Timing", name="new.example", tier=3, isNew=True)
    version = tour.client.get(f"{API}/sources").json()["version"]
    ranks = {"composer": "Tyagaraja", "sources": ["new.example"]}
    tour.post(f"{API}/sources/authority", seenVersion=version, reason="Timing", **ranks)
    tour.send("/sign-in", data={"token": tour.client.headers["Authorization"].split()[1]})
    tour.send("/sign-out")


def uploading(tour: Tour) -> None:
    [page], source = tour.pages(1), "desk.example"
    upload = {"files": {"files": (page.name, page.read_bytes())}, "data": {"source": source}}
    batch = tour.send(f"{API}/imports/files", **upload)["correlationId"]
    document = _witness(tour.any_with(f"source:{source}"), source).document_id
    steps = [{"mark": "skip=Tala"}]
    for each in (document, _witness(tour.printed, BOOK_SOURCE).document_id):
        for route in (
            f"{root}/documents/{each}/{rest}" for root in (API, "") for rest in ("proof", "survey")
        ):
            tour.post(route, steps=steps)
    tour.post(f"{API}/documents/{document}/marks", steps=steps)
    tour.send("/habits/dry-run", data={"source": source})
    tour.post(f"{API}/habits", source=source, dryRun=True)
    for place in (f"imports/{batch}", f"documents/{document}"):
        tour.send(f"/{place}/dry-run")
        for route in ("replay", "reingest"):
            tour.post(f"{API}/{place}/{route}")
    tour.post(f"{API}/imports/{batch}/decisions", action="reject", reason="Timing")
    tour.post(f"{API}/imports/{batch}/orders", action="finalize")
    tour.send("/retractions/dry-run", data={"source": source, "reason": "Timing"})
    tour.post(f"{API}/retractions", source=source, reason="Timing")
    typed = {"source": "A book", "citation": "Page 1", "title": tour.line, "lyric": f"pallavi\n{tour.line}"}
    batch = tour.post(f"{API}/transcriptions", **typed)["correlationId"]
    [item] = tour.client.get(f"{API}/imports/{batch}/items").json()["items"]
    tour.get(f"{API}/transcriptions/{item['documentId']}", f"/transcribe/{item['documentId']}")
    tour.post(f"{API}/transcriptions/{item['documentId']}", **typed | {"raga": "Todi"})
    with serving(web_pages(tour.pages(10))) as site:
        tour.post(f"{API}/imports", urls=[f"{site.url}/lost.html"])
        tour.post(f"{API}/failures/clearances", everything=True, reason="Timing")
        tour.post(f"{API}/harvests", name=site.url, source=SITE)
        tour.post(f"{API}/reharvests", names=[SITE])
    tour.get(f"{API}/gaps?source={SITE}", f"/gaps?source={SITE}")


def deciding_many(tour: Tour) -> None:
    tour.post(f"{API}/quality/audits")
    sample = tour.post(f"{API}/samples", lot=LOT)["correlationId"]
    findings = f"{API}/quality/audits/unresolved-entities"
    [finding, *_] = tour.get(f"{API}/quality/audits", "/audits", f"{findings}/findings")["items"]
    tour.post(f"{findings}/dismissals", findingId=finding["id"], reason="Timing")
    first, *others = tour.get(f"/lots/{sample}", f"/lots/{sample}/next", f"{API}/samples/{sample}")["draw"][
        "drawn"
    ]
    tour.post(f"{API}/samples/{sample}/verdicts", krithiId=first, isRight=True)
    tour.grantha("review", "verdict", sample, *others)
    tour.post(f"{API}/samples/{sample}/accept")
    tour.post(f"{API}/samples/{sample}/undo")
    tour.post(f"{API}/edits", filter={"raga": "abhogi"}, field="musicalForm", value="varnam", reason="Timing")


LEGS = (reading, deciding, uploading, deciding_many)
