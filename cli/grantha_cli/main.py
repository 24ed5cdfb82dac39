"""Assembles the command, and turns failures into messages and exit codes."""

import gc
import io
import signal
import sys
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules
from typing import Annotated, Any

import psycopg
import typer
from pydantic import ValidationError
from typer.core import TyperGroup

from grantha_carnatic._naming import BadName
from grantha_catalogue._queries.batches import WrongBatchState
from grantha_catalogue._queries.catalogue import NotFound
from grantha_catalogue._requests.sampling import WrongSampleState
from grantha_cli import _commands as commands
from grantha_cli._terminal import complain
from grantha_runtime._blobs import BlobDamaged
from grantha_runtime._errors import Misconfigured, Unavailable
from grantha_runtime._history import UnreadableEvent
from grantha_runtime._ledger import EventTooLarge
from grantha_runtime._logging import configure_logging
from grantha_runtime._settings import Settings
from grantha_runtime._settle import Stalled
from grantha_runtime._space import check_space
from grantha_runtime._store import ServiceFailed

_TASKS = {
    "Try it": "demo extract transliterate",
    "Bring documents in": "import harvest reharvest gaps batch",
    "Look": "status list search show export digest",
    "Review": "serve review audit rules rulings",
    "Settle identity": "duplicates merge unmerge split names reference",
    "Enrich": "enrich temples",
    "Run services": "run site migrate",
    "Mend": "doctor retract replay rebuild dead-letters log blobs",
}


class _ByTask(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, names in _TASKS.items():
            with formatter.section(task):
                width = formatter.width - 18
                formatter.write_dl(
                    [(n.ljust(13), self.commands[n].get_short_help_str(width)) for n in names.split()]
                )


app = typer.Typer(cls=_ByTask, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for family in iter_modules(commands.__path__):
    if mounted := getattr(import_module(f"{commands.__name__}.{family.name}"), "app", None):
        app.add_typer(mounted)


def _print_version(asked: bool) -> None:
    if asked:
        print(version("sangeetha-grantha"))
        raise typer.Exit


@app.callback()
def grantha(
    _version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The system of record for Carnatic compositions."""
    configure_logging(Settings().log_level or "error")


def main() -> None:
    gc.set_threshold(100_000)  # a batch of events is many objects and no cycles; the default is 700
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that what was started stops
    try:
        app(prog_name="grantha")
    except (Stalled, ServiceFailed, UnreadableEvent, BlobDamaged) as error:
        _end(1, str(error))
    except (Misconfigured, NotFound, BadName, WrongBatchState, WrongSampleState, EventTooLarge) as error:
        _end(2, str(error))
    except Unavailable as error:
        _end(2, _unless_out_of_space(f"Can't reach {error}"))
    except psycopg.OperationalError as error:
        advice = f"Can't use the database; check GRANTHA_DATABASE_URL and its server: {error}"
        _end(2, _unless_out_of_space(advice))
    except ValidationError as error:
        _end(2, "\n".join(_faults(error)))
    except OSError as error:
        _end(2, f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _unless_out_of_space(message: str) -> str:
    try:
        check_space(Settings().home)
    except Misconfigured as cause:
        return str(cause)
    return message


def _faults(error: ValidationError) -> list[str]:
    is_setting = error.title.endswith("Settings")
    return [
        ": ".join(filter(None, [f"GRANTHA_{place.upper()}" if is_setting and place else place, fault["msg"]]))
        for fault in error.errors()
        for place in [".".join(map(str, fault["loc"]))]
    ]


def _end(code: int, message: str) -> None:
    complain(message)
    sys.exit(code)
