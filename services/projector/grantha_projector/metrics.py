"""The catalogue's own metrics. The projector sees every event, so it counts for all."""

from collections.abc import Sequence

from grantha_catalogue.queries import operations
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.facets import GENERATED
from grantha_catalogue.queries.listing import tally
from grantha_catalogue.reports.dashboard import format_and_source
from grantha_contracts.events.extraction import ExtractionCompleted, ExtractionFailed, KrithiExtracted
from grantha_contracts.events.fetching import FetchFailed
from grantha_contracts.topics import SERVICES
from grantha_runtime.service import AnyEvent, Gauge
from grantha_runtime.storage.database import Db
from grantha_runtime.telemetry.metrics import METER

_DOCUMENTS = METER.create_counter("grantha_documents", description="Documents, by what came of them")
_CONFIDENCE = METER.create_histogram(
    "grantha_confidence",
    description="Of each new or changed reading",
    explicit_bucket_boundaries_advisory=[0.4, 0.6, 0.8, 0.9],
)


def count(events: Sequence[AnyEvent]) -> None:
    for data in (event.data for event in events):
        if isinstance(data, KrithiExtracted):
            _CONFIDENCE.record(data.witness.record.confidence, {"source": data.witness.record.source_name})
        elif isinstance(data, ExtractionCompleted | ExtractionFailed | FetchFailed):
            is_read = isinstance(data, ExtractionCompleted)
            format, source = format_and_source(data.url, getattr(data, "source_name", None))
            _DOCUMENTS.add(1, {"source": source, "format": format, "result": "read" if is_read else "failed"})


def _dead_letters(db: Db) -> list[tuple[float, dict[str, str]]]:
    counts = operations.dead_letters_by_service(Catalogue(db))
    return [(counts.get(name, 0), {"service": name}) for name in SERVICES]


def _reviews(db: Db) -> list[tuple[float, dict[str, str]]]:
    counts = tally(Catalogue(db), "queue")
    return [(counts.get(name, 0), {"queue": name}) for name in ("review", GENERATED)]


def _usual_confidence(db: Db) -> list[tuple[float, dict[str, str]]]:
    """From the read models, since a source's last harvest may be older than all that Prometheus keeps."""
    return [(mean, {"source": source}) for source, mean in operations.usual_confidence(Catalogue(db)).items()]


GAUGES = (
    Gauge("grantha_usual_confidence", "A source's mean confidence before today", _usual_confidence),
    Gauge("grantha_dead_letters", "Dead letters that no one has retried", _dead_letters),
    Gauge("grantha_review_backlog", "Krithis that wait for a curator", _reviews),
)
