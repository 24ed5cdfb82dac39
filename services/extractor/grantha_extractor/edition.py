"""Tells the readers of one release from those of another."""

import hashlib
from functools import cache
from pathlib import Path

import grantha_carnatic


@cache
def edition_of_readers() -> str:
    """A hash of the code and the tables that reading depends on.

    A reader's own version doesn't tell, since most of reading is code that all the readers share.
    """
    digest = hashlib.sha256()
    domain = Path(grantha_carnatic.__file__).parent
    for folder in (Path(__file__).parent, *(domain / name for name in ("data", "music", "names", "text"))):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".csv", ".txt"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
