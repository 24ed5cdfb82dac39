"""The command's entry. It imports little, so that `--help` and the light commands answer at once."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from grantha_application.large_imports import READERS, start_ahead_if_large, start_readers_ahead
from grantha_cli.menu import Menu
from grantha_cli.signals import on_termination
from grantha_runtime.children import close_unused, collect_seldom

app = typer.Typer(cls=Menu, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("sangeetha-grantha"))
        raise typer.Exit


@app.callback()
def grantha(
    _version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The system of record for Carnatic compositions."""
    from grantha_runtime.settings import Settings
    from grantha_runtime.telemetry.logs import configure_logging

    configure_logging(Settings().log_level or "error")


def main() -> None:
    collect_seldom()
    atexit.register(gc.freeze)  # Python's collection at exit would add about 0.2 s to every command
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    on_termination(lambda number: sys.exit(128 + number))  # unwinding stops what the command started
    try:
        if sys.argv[1:2] == ["import"] and not {"--plan", "--no-wait", "--help"} & set(sys.argv):
            start_ahead_if_large(sys.argv[2:])
        if sys.argv[1:3] == ["replay", "extractor"] and not {"--force", "--help"} & set(sys.argv):
            start_readers_ahead()
        if sys.argv[1:2] == ["extract"] and "--help" not in sys.argv:
            start_readers_ahead(READERS if any(map(os.path.isdir, sys.argv[2:])) else 1)
        app(prog_name="grantha")
    except Exception as error:
        from grantha_cli.failures import explained
        from grantha_cli.terminal import complain

        if not (failure := explained(error)):
            raise
        complain(failure[1])
        sys.exit(failure[0])
    finally:
        close_unused()
