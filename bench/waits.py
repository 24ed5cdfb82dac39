"""What users wait for: every command, and each route and page of the desk, at 2,500 and 25,000 witnesses.

No step may grow much faster than the store: at ten times the size it may take 15 times as long. `site` times
the public pages. `STORES=FOLDER` keeps the imported stores for the next run, and `ONLY=LEG,LEG` takes only
those legs of `bench/tours`.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

import typer
from fastapi.routing import iter_route_contexts

from bench.deployments import WholeCommand
from bench.tours import commands, desk
from bench.tours.tour import Step, Tour, repertoire
from grantha_application.deployment import deployment
from grantha_cli.main import app
from grantha_desk.app import create_app
from grantha_desk.desk import Desk
from grantha_runtime.settings import Settings
from tests.support.invented import write_repertoire

SIZES = [*map(int, os.environ.get("WITNESSES", "2500,25000").split(","))]
MOST, UNFELT_SECONDS = 15, 0.1
NOT_TIMED = {"grantha run"}
"""It needs Kafka, and `scale` times it."""


def command_on(home: Path) -> Any:
    manners = {"GRANTHA_ALLOW_HOSTS": "127.0.0.1", "GRANTHA_HOST_INTERVAL_SECONDS": "0"}
    return WholeCommand(Settings().embedded_in(home), GRANTHA_NIGHTLY="off", **manners)  # type: ignore[no-untyped-call]


def imported(folder: Path, witnesses: int) -> Path:
    if not (folder / "home").exists():
        for source, paths in write_repertoire(folder / "documents", witnesses, repertoire=repertoire).items():
            print(
                command_on(folder / "home")("import", "--source", source, *paths).stdout, end="", flush=True
            )
    return folder / "home"


def toured(store: Path) -> tuple[list[Step], list[str]]:
    """The steps, taken on a copy of the store, and the commands and routes that none of them used."""
    wanted = os.environ.get("ONLY", "").split(",")
    with tempfile.TemporaryDirectory() as folder:
        home, scratch = Path(folder, "home"), Path(folder, "scratch")
        subprocess.run(["cp", "-a", store, home], check=True)
        scratch.mkdir()
        with deployment(Settings().embedded_in(home)) as deployed:
            tour = Tour(deployed, command_on(home), scratch)
            tour.grantha("migrate")
            for place in (desk, commands):
                legs = [leg for leg in place.LEGS if leg.__name__ in wanted or wanted == [""]]
                with tour.serving("serve") if place is desk and legs else nullcontext():
                    for leg in legs:
                        leg(tour)
            return tour.steps, [] if any(wanted) else [*left_out(tour)]


def left_out(tour: Tour) -> Iterator[str]:
    def commands_in(command: Any, name: str) -> Iterator[str]:
        for word, each in getattr(command, "commands", {}).items():
            yield from (
                commands_in(each, f"{name} {word}") if hasattr(each, "commands") else [f"{name} {word}"]
            )

    names = [step.name for step in tour.steps]
    for command in set(commands_in(typer.main.get_command(app), "grantha")) - NOT_TIMED:
        if not any(f"{name} ".startswith(f"{command} ") for name in names):
            yield command
    asked = [name.partition("?")[0].split(maxsplit=1) for name in names]
    for route in iter_route_contexts(create_app(Desk(tour.deployed.store, None), []).routes):  # type: ignore[arg-type]
        if getattr(route.endpoint, "__module__", "").startswith("grantha_desk"):
            for method in route.methods or ():
                if not any(how == method and route.path_regex.match(path) for how, path in asked):
                    yield f"{method} {route.path}"


def main() -> int:
    with ExitStack() as stack:
        folder = Path(os.environ.get("STORES") or stack.enter_context(tempfile.TemporaryDirectory()))
        (small, _), (large, untimed) = (toured(imported(folder / str(size), size)) for size in SIZES)
    missed = 0
    print(*(f"{size:>8,}" for size in SIZES), "   ratio")
    for before, step in sorted(zip(small, large, strict=True), key=lambda pair: pair[1].seconds):
        ratio = step.seconds / before.seconds
        missed += ratio > MOST and step.seconds > UNFELT_SECONDS
        print(f"{before.seconds:8.3f} {step.seconds:8.3f} {ratio:8.1f}  {step.name}")
    print(f"{len(large) - missed} of {len(large)} steps take at most {MOST} times as long")
    if untimed:
        print(f"No step uses: {', '.join(untimed)}")
    return int(bool(missed or untimed))


if __name__ == "__main__":
    sys.exit(main())
