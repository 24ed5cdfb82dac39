"""The state of the catalogue in figures. They come from tallies, and never from reading every krithi."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from grantha_carnatic.documents.sources import UNKNOWN_SOURCE, site_name
from grantha_catalogue.queries import operations
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.failures import FailedDocument, failed
from grantha_catalogue.queries.listing import tally
from grantha_catalogue.queries.operations import DailyCount
from grantha_contracts.model import Model

_COVERED = ("sources", "scripts", "deity", "temple", "notation")
_TREND_DAYS, _RECENT_DAYS = 30, 7
_FORMATS = {".pdf": "PDF", ".docx": "DOCX", ".txt": "TEXT", ".json": "JSON"}
_FORMATS |= dict.fromkeys(("", ".htm", ".html", ".shtml", ".php"), "HTML")
_FORMATS |= dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff"), "IMAGE")


class Coverage(Model):
    """How many of a composer's krithis have a deity, a temple, notation and so on."""

    composer: str | None
    composer_id: str | None
    krithis: int
    sources: int
    """The krithis with two or more sources."""
    scripts: int
    """The krithis with texts that fit the structure in three or more scripts."""
    deity: int
    temple: int
    notation: int


class Failures(Model):
    source: str
    format: str
    documents: int


class Day(Model):
    day: date
    read: int
    """Witnesses that were new, or read differently."""
    queued: int
    accepted: int
    rejected: int
    published: int


class Drift(Model):
    """A source's mean extraction confidence, from 0 to 1."""

    source: str
    readings: int
    earlier: float | None
    recent: float | None
    """In the last seven days."""
    daily: dict[date, float]


class Dashboard(Model):
    krithis: int
    states: dict[str, int]
    grades: dict[str, int]
    queues: dict[str, int]
    reasons: dict[str, int]
    """How many krithis wait for review for each reason. A krithi may have several."""
    overall: Coverage
    coverage: list[Coverage]
    failures: list[Failures]
    trend: list[Day]
    drift: list[Drift]


def dashboard(catalogue: Catalogue) -> Dashboard:
    states, today = tally(catalogue, "state"), datetime.now(UTC).date()
    covered = {name: tally(catalogue, f"covered/{name}") for name in _COVERED}
    daily, reference = operations.daily(catalogue), catalogue.reference()

    def of_composer(value: str, krithis: int) -> Coverage:
        entity = reference.entity("composer", value)
        counts = {name: each.get(value, 0) for name, each in covered.items()}
        return Coverage(
            composer=entity.name if entity else value, composer_id=value, krithis=krithis, **counts
        )

    totals = dict.fromkeys(_COVERED, 0) | tally(catalogue, "has")
    return Dashboard(
        krithis=sum(states.values()),
        states=states,
        grades=tally(catalogue, "grade"),
        queues=tally(catalogue, "queue"),
        reasons=tally(catalogue, "review/reason"),
        overall=Coverage(composer=None, composer_id=None, krithis=sum(states.values()), **totals),
        coverage=[of_composer(*each) for each in tally(catalogue, "composer").items()],
        failures=failures(catalogue),
        trend=_trend(daily, today),
        drift=_drift(daily, today),
    )


def failures(catalogue: Catalogue) -> list[Failures]:
    """Counts the documents whose latest fetch or reading failed, by source and format."""
    counts = Counter(format_and_source(each.url, each.source_name) for each in failed(catalogue))
    return [
        Failures(source=source, format=format, documents=n) for (format, source), n in counts.most_common()
    ]


def failed_documents(
    catalogue: Catalogue, source: str = "", format: str = "", *, cleared: bool = False
) -> list[FailedDocument]:
    """Those that no curator has cleared, or with `cleared` the others."""

    def is_wanted(document: FailedDocument) -> bool:
        its_format, its_source = format_and_source(document.url, document.source_name)
        return format in ("", its_format) and source in ("", its_source) and bool(document.cleared) == cleared

    return list(filter(is_wanted, failed(catalogue, with_cleared=cleared)))


def format_and_source(url: str, source: str | None) -> tuple[str, str]:
    """A document that failed was never read, so its format is guessed from its name."""
    parts = urlsplit(url)
    format = _FORMATS.get(PurePosixPath(parts.path).suffix.lower(), "OTHER")
    return format, source or site_name(parts.hostname or UNKNOWN_SOURCE)


def _trend(daily: Sequence[DailyCount], today: date) -> list[Day]:
    counts = Counter[tuple[date, str, str]]()
    for row in daily:
        counts[row.day, row.series, "" if row.series == "readings" else row.label] += row.events
    return [
        Day(
            day=day,
            read=counts[day, "readings", ""],
            queued=counts[day, "reviews", "requested"],
            accepted=counts[day, "reviews", "accepted"],
            rejected=counts[day, "reviews", "rejected"],
            published=counts[day, "canon", "published"],
        )
        for day in (today - timedelta(days=back) for back in reversed(range(_TREND_DAYS)))
    ]


def _drift(daily: Sequence[DailyCount], today: date) -> list[Drift]:
    def mean(rows: Sequence[DailyCount]) -> float | None:
        return round(sum(r.total for r in rows) / sum(r.events for r in rows), 3) if rows else None

    by_source = defaultdict(list)
    for row in (row for row in daily if row.series == "readings"):
        by_source[row.label].append(row)
    drifts = [
        Drift(
            source=source,
            readings=sum(row.events for row in rows),
            earlier=mean([row for row in rows if (today - row.day).days >= _RECENT_DAYS]),
            recent=mean([row for row in rows if (today - row.day).days < _RECENT_DAYS]),
            daily={row.day: mean([row]) or 0 for row in rows[-_TREND_DAYS:]},
        )
        for source, rows in by_source.items()
    ]
    return sorted(drifts, key=lambda drift: (-drift.readings, drift.source))
