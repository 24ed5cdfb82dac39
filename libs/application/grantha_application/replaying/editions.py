"""A dry run uses this process's code, and a replay the services'. This sees to it that they are the same."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version

from grantha_catalogue.queries.catalogue import Conflict
from grantha_extractor.edition import all_that_reads
from grantha_runtime.code import digest_of, place_of
from grantha_runtime.store import roster
from grantha_runtime.store.opening import Store
from grantha_runtime.store.roster import Code

_DECIDING = ("extractor", "resolver", "voter", "enricher", "curator")
_SHARED = ("grantha_carnatic", "grantha_contracts", "grantha_pipeline", "grantha_tables")


class OtherCode(Conflict):
    pass


def codes_of(services: Iterable[str]) -> dict[str, Code]:
    """A process asks as it starts, since an upgrade may then replace the files beneath it."""
    return {name: _code_of(name) for name in services if name in _DECIDING}


def require_the_same_code(store: Store, replayed: str) -> None:
    """Raises OtherCode if a running replica of that service, or of one after it, has other code."""
    with store.connect() as db:
        running = roster.running(db)
    others = [
        (name, code)
        for name in _DECIDING[_DECIDING.index(replayed) :]
        for service, code in running
        if service == name and code != _code_of(name)
    ]
    if others:
        names = ", ".join(dict.fromkeys(name for name, _ in others))
        raise OtherCode(
            f"A running service has other code than is installed here, so nothing was done: {names}.\n"
            + "".join(_side_by_side(name, code) for name, code in others)
            + "If the service is out of date, deploy the fix and restart every replica. If not, install the "
            "same here, or run this where the service runs. A forced replay uses the service's code as it is."
        )


def _side_by_side(service: str, theirs: Code) -> str:
    ours = _code_of(service)
    sides = ((part, ours.get(part, "none"), theirs.get(part, "none")) for part in {**ours, **theirs})
    return f"The {service}:\n" + "".join(
        f"  {part}: {here} on both sides\n"
        if here == there
        else f"! {part}: {here} here, {there} in the service\n"
        for part, here, there in sides
    )


@cache
def _code_of(service: str) -> Code:
    code = {"release": version("sangeetha-grantha"), "shared code": _digest(*_SHARED)}
    return code | (
        all_that_reads() if service == "extractor" else {"own code": _digest(f"grantha_{service}")}
    )


@cache
def _digest(*packages: str) -> str:
    return digest_of(*map(place_of, packages))
