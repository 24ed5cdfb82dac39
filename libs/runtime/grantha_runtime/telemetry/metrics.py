"""What every service counts. Nothing is kept unless the process serves its probes."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from opentelemetry.metrics import get_meter

from grantha_runtime.service import AnyEvent

METER = get_meter("grantha")

_EVENTS = METER.create_counter("grantha_events", description="Events that a service has handled")
_LATENCY = METER.create_histogram(
    "grantha_stage_latency",
    "s",
    "From an event's making to its effect in a service",
    explicit_bucket_boundaries_advisory=[0.05, 0.25, 1, 5, 15, 60, 300, 1800, 7200],
)


def count_handled(service: str, events: Sequence[AnyEvent]) -> None:
    now = datetime.now(UTC)
    for event in events:
        _LATENCY.record(max(0, (now - event.time).total_seconds()), {"service": service})
    for event_type, count in Counter(event.type for event in events).items():
        _EVENTS.add(count, {"service": service, "type": event_type})
