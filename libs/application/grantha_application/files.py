"""How a local file is named as a document."""

from pathlib import Path


def uri_of(path: Path) -> str:
    """A link keeps its own name, since that is the name that people know it by."""
    return (path.parent.resolve() / path.name).as_uri()
