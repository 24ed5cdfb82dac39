"""Tells one copy of a package from another, even if both have the same version."""

import hashlib
from importlib.util import find_spec
from pathlib import Path

_SUFFIXES = (".py", ".csv", ".tsv", ".txt", ".json", ".toml", ".yaml", ".yml", ".zip")


def place_of(package: str) -> Path:
    """A top-level package's folder, or a module's file. Neither is imported."""
    spec = find_spec(package)
    if not (place := spec and next(iter(spec.submodule_search_locations or ()), spec.origin)):
        raise ModuleNotFoundError(package)
    return Path(place)


def digest_of(*places: Path) -> str:
    """A hash of the code and the tables in these folders or files."""
    digest = hashlib.sha256()
    for place in places:
        for path in sorted(each for each in (place, *place.rglob("*")) if each.suffix in _SUFFIXES):
            digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()[:16]
