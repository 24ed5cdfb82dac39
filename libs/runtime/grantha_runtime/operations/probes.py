"""/livez, /readyz and /metrics, for an orchestrator and for Prometheus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

import psycopg
from opentelemetry.metrics import CallbackOptions, Observation, set_meter_provider

from grantha_contracts.topics import SERVICES
from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.delivery.loop import Loop
from grantha_runtime.errors import Misconfigured
from grantha_runtime.operations.backup import last_backup
from grantha_runtime.service import Gauge, Service
from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import Db
from grantha_runtime.telemetry.metrics import METER


def _of_every_service(
    measure: Callable[[Db], dict[str, int]],
) -> Callable[[Db], Iterable[tuple[float, dict[str, str]]]]:
    """Each service reports on all, so that one which is down still shows."""
    return lambda db: [
        (found.get(name, 0), {"service": name}) for found in [measure(db)] for name in SERVICES
    ]


def _age_of_backup(db: Db) -> Iterator[tuple[float, dict[str, str]]]:
    if backup := last_backup(db):
        yield (datetime.now(UTC) - backup[0]).total_seconds(), {}


_GAUGES = (
    Gauge("grantha_backup_age", "Seconds since the last backup began", _age_of_backup),
    Gauge("grantha_backlog", "Events and jobs that a service owes", _of_every_service(ledger.backlog)),
    Gauge("grantha_lag", "Events that a service has yet to take from the log", _of_every_service(ledger.lag)),
    Gauge(
        "grantha_busy",
        "Whether a job is in hand, or waits for its host",
        _of_every_service(lambda db: dict.fromkeys(jobs.in_hand(db), 1)),
    ),
)


class Probes:
    """They answer from the start, while the process may still be waiting for its broker."""

    def __init__(self) -> None:
        self.loops: Sequence[Loop] = ()

    def faults(self, path: str) -> list[str]:
        if path == "/livez":
            return [f"the {loop.service.name} is stuck" for loop in self.loops if loop.is_stuck()]
        found = [f"the {loop.service.name} {why}" for loop in self.loops if (why := loop.why_unready())]
        return found if self.loops else ["it has not started"]

    def observe(self, gauge: Gauge, owner: str | None, _: CallbackOptions) -> Iterator[Observation]:
        for loop in [loop for loop in self.loops if owner in (None, loop.service.name)][:1]:
            with suppress(psycopg.Error), loop.connect() as db:
                yield from [Observation(value, labels) for value, labels in gauge.measure(db)]


@contextmanager
def probing(settings: Settings, kinds: Sequence[type[Service]]) -> Iterator[Probes]:
    probes = Probes()
    if settings.probe_port is None:
        yield probes
        return
    from opentelemetry.exporter.prometheus import PrometheusMetricReader
    from opentelemetry.sdk.metrics import MeterProvider

    set_meter_provider(MeterProvider([PrometheusMetricReader()]))
    for gauge, owner in (
        *((each, None) for each in _GAUGES),
        *((each, k.name) for k in kinds for each in k.gauges),
    ):
        METER.create_observable_gauge(
            gauge.name, [partial(probes.observe, gauge, owner)], description=gauge.about
        )
    try:
        server = ThreadingHTTPServer((settings.probe_host, settings.probe_port), partial(_Handler, probes))
    except OSError as error:
        raise Misconfigured(
            f"Can't listen on GRANTHA_PROBE_PORT {settings.probe_port}: {error.strerror}"
        ) from error
    with server:
        Thread(target=server.serve_forever, args=[0.1], name="probes", daemon=True).start()
        try:
            yield probes
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def __init__(self, probes: Probes, *arguments: Any) -> None:
        self._probes = probes
        super().__init__(*arguments)

    def do_GET(self) -> None:
        from prometheus_client import generate_latest

        if self.path == "/metrics":
            status, body = 200, generate_latest()
        elif self.path in ("/livez", "/readyz"):
            faults = self._probes.faults(self.path)
            status, body = 503 if faults else 200, "\n".join([*(faults or ["ok"]), ""]).encode()
        else:
            status, body = 404, b"There are /livez, /readyz and /metrics.\n"
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
