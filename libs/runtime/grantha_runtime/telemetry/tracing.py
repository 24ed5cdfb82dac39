"""One trace follows a document through every service, in each event's `traceparent`."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from grantha_contracts.payload import Payload
from grantha_runtime.service import AnyEvent, NotYet

_PROPAGATOR = TraceContextTextMapPropagator()
_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_FLUSHES: list[Callable[[], object]] = []


@cache
def _tracer(service: str) -> trace.Tracer | None:
    """A provider for each service, since one process may run several. The SDK flushes them at exit."""
    if not any(map(os.environ.get, _ENDPOINTS)):
        return None
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(
        resource=Resource.create({"service.name": service, "service.namespace": "grantha"})
    )
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _FLUSHES.append(provider.force_flush)
    return provider.get_tracer("grantha")


def flush_traces() -> None:
    """For a process that ends without the interpreter's exit."""
    for flush in _FLUSHES:
        flush()


@contextmanager
def traced(
    service: str, verb: str, events: Sequence[AnyEvent], *, is_root: bool = False
) -> Iterator[list[AnyEvent]]:
    """Opens a span for each event, and gives the events as their children, which outputs inherit."""
    if not (tracer := _tracer(service)):
        yield list(events)
        return
    spans = [
        tracer.start_span(
            f"{verb} {event.type}",
            Context() if is_root else _PROPAGATOR.extract({"traceparent": event.traceparent}),
            trace.SpanKind.PRODUCER if is_root else trace.SpanKind.CONSUMER,
            {
                "cloudevents.event_id": event.id,
                "cloudevents.event_subject": event.subject,
                "grantha.batch": event.correlationid,
            },
        )
        for event in events
    ]
    try:
        yield [
            event.but(traceparent=_traceparent(span) or event.traceparent)
            for event, span in zip(events, spans, strict=True)
        ]
    except Exception as error:
        for span in spans if not isinstance(error, NotYet) else ():
            span.set_status(trace.StatusCode.ERROR, f"{type(error).__name__}: {error}"[:500])
        raise
    finally:
        for span in spans:
            span.end()


def ids_of(event: AnyEvent) -> dict[str, str]:
    """For a log line."""
    ids = {"trace_id": event.traceparent[3:35], "event_id": event.id, "correlation_id": event.correlationid}
    data: Payload = event.data
    return ids | data.entity_ids


def _traceparent(span: trace.Span) -> str | None:
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier, trace.set_span_in_context(span))
    return carrier.get("traceparent")
