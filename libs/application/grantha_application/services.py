"""The composition root: the one place that knows all seven services."""

from pkgutil import resolve_name

from grantha_runtime.service import Service

_CLASSES = {
    "fetcher": "grantha_fetcher.service:Fetcher",
    "extractor": "grantha_extractor.service:ExtractorService",
    "resolver": "grantha_resolver.service:Resolver",
    "voter": "grantha_voter.service:Voter",
    "enricher": "grantha_enricher.service:Enricher",
    "curator": "grantha_curator.service:Curator",
    "projector": "grantha_projector.service:Projector",
}


def service_class(name: str) -> type[Service]:
    """Imported on demand, so that a process loads only the libraries of the services that it runs."""
    kind: type[Service] = resolve_name(_CLASSES[name])
    return kind


def all_services() -> list[type[Service]]:
    return [service_class(name) for name in _CLASSES]


def offline(kind: type[Service]) -> type[Service]:
    """The service for a trial, which must ask no language model."""
    return type(kind.__name__, (kind,), {"asks_model": False})
