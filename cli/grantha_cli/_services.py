"""The composition root: the one place that knows all seven services."""

from pkgutil import resolve_name

from grantha_runtime._service import Service

_CLASSES = {
    "fetcher": "grantha_fetcher._service:Fetcher",
    "extractor": "grantha_extractor._service:ExtractorService",
    "resolver": "grantha_resolver._service:Resolver",
    "voter": "grantha_voter._service:Voter",
    "enricher": "grantha_enricher._service:Enricher",
    "curator": "grantha_curator._service:Curator",
    "projector": "grantha_projector._service:Projector",
}


def service_class(name: str) -> type[Service]:
    """Imported on demand, so that a process loads only the libraries of the services that it runs."""
    kind: type[Service] = resolve_name(_CLASSES[name])
    return kind


def all_services() -> list[type[Service]]:
    return [service_class(name) for name in _CLASSES]
