"""Tells the readers of one release, or of one machine, from those of another."""

import hashlib
import subprocess
from functools import cache
from importlib.metadata import EntryPoint, PackageNotFoundError, entry_points, version
from pathlib import Path

from grantha_runtime.code import digest_of, place_of

_LIBRARIES = ("PyMuPDF", "lxml")


@cache
def edition_of_readers() -> str:
    """A hash of the code and the tables that reading depends on, with the plug-ins.

    A reader's own version doesn't tell, since most of reading is code that all the readers share.
    """
    plug_ins = _plug_ins()
    if not plug_ins:
        return _own_edition()
    return hashlib.sha256(ascii((_own_edition(), plug_ins)).encode()).hexdigest()[:16]


@cache
def all_that_reads() -> dict[str, str]:
    """The version of each thing that a reading depends on, by a name that an operator knows."""
    libraries = {name: _version_of(name) for name in _LIBRARIES}
    return {"built-in readers": _own_edition(), **_plug_ins(), **libraries, "Tesseract": _tesseract()}


@cache
def _own_edition() -> str:
    domain = place_of("grantha_carnatic")
    shared = (domain / name for name in ("data", "documents", "meanings", "music", "names", "text"))
    return digest_of(Path(__file__).parent, place_of("grantha_tables"), *shared)


@cache
def _plug_ins() -> dict[str, str]:
    return dict(sorted(map(_described, entry_points(group="grantha.sites"))))


def _described(plug_in: EntryPoint) -> tuple[str, str]:
    """Its code is hashed too, since a fix may be tried without a new version."""
    package = f"{plug_in.dist.name} {plug_in.dist.version}" if plug_in.dist else plug_in.module
    try:
        code = digest_of(place_of(plug_in.module.partition(".")[0]))
    except ModuleNotFoundError:
        code = "its code is missing"
    return f"plug-in {plug_in.name}", f"{package} ({code})"


def _version_of(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:
        return "not installed"


def _tesseract() -> str:
    def lines(option: str) -> list[str]:
        return subprocess.run(["tesseract", option], capture_output=True, text=True).stdout.splitlines()

    try:
        release, languages = lines("--version")[0].split()[-1], lines("--list-langs")[1:]
    except (OSError, IndexError):
        return "not installed"
    return f"{release} ({' '.join(sorted(languages))})"
