"""How a local file is named as a document."""

from pathlib import Path


def uri_of(path: Path) -> str:
    """A symbolic link keeps its own name, not its target's, since people know it by that name."""
    return (path.parent.resolve() / path.name).as_uri()
