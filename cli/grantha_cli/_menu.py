"""The commands by task. Each is imported when it is asked for, so that none pays for the others."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

TASKS = {
    "Try it": {
        "demo": ("demo", "Import the bundled samples and show the result."),
        "extract": ("extract", "Print what documents say, as JSON."),
        "transliterate": ("transliterate", "Write a text in other scripts."),
    },
    "Bring documents in": {
        "import": ("imports", "Read documents into the catalogue."),
        "harvest": ("harvest", "Import every document that a site's index names."),
        "reharvest": ("harvest", "Fetch documents again, and whatever their index has gained."),
        "gaps": ("harvest", "List what a source's index names and the canon lacks."),
        "batch": ("batch", "Follow and control imports and harvests."),
    },
    "Look": {
        "status": ("inspect", "Count what is held, what waits and what failed."),
        "list": ("inspect", "List every live krithi."),
        "search": ("search", "Find krithis by title or by any line."),
        "show": ("inspect", "Show a krithi, with the document behind each field."),
        "export": ("inspect", "Print the published canon: JSON Lines, TEI, CSV or SQLite."),
        "digest": ("inspect", "Print one hash of groupings, votes and proposals."),
    },
    "Review": {
        "serve": ("operate", "Run every service with the web pages."),
        "review": ("sampling", "List what waits for a curator, and decide."),
        "audit": ("audit", "Look for faults in the catalogue, and keep the results."),
        "rules": ("rules", "Show or change sources, tiers, authority and thresholds."),
        "rulings": ("rulings", "Rule once what a source means by a heading."),
    },
    "Settle identity": {
        "duplicates": ("identity", "List krithis that may be one work, and judge them."),
        "merge": ("identity", "Make krithis one."),
        "unmerge": ("identity", "Undo a merge."),
        "split": ("identity", "Part some witnesses from the rest of a krithi."),
        "names": ("names", "List the names that didn't resolve, and say what they mean."),
        "reference": ("names", "The ragas, talas, composers and deities that are known."),
    },
    "Enrich": {
        "enrich": ("enrich", "Propose scripts, deities, temples and tags."),
        "temples": ("enrich", "The temples that are known, and those that sources name."),
    },
    "Run services": {
        "run": ("operate", "Run one service until SIGTERM."),
        "site": ("site", "Serve only the public site and API."),
        "migrate": ("operate", "Create the topics and bring the tables up to date."),
    },
    "Mend": {
        "doctor": ("doctor", "Check the blobs, the log, the read models and the topics."),
        "retract": ("retract", "Take documents back, or move them to their right source."),
        "replay": ("replay", "Run a service's code again over what it has seen."),
        "rebuild": ("operate", "Build the read models again from the log."),
        "dead-letters": ("dead_letters", "List, read and retry events that could not be handled."),
        "log": ("log", "Read, back up and move the log."),
        "blobs": ("blobs", "Check and prune the stored documents."),
    },
}
"""Each command's module in `_commands`, and its line in `grantha --help`."""

_MODULES = {name: module for commands in TASKS.values() for name, (module, _) in commands.items()}


class Menu(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, commands in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(13), line) for name, (_, line) in commands.items()])


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return _family(_MODULES[name]).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


@cache
def _family(module: str) -> TyperGroup:
    family = typer.Typer(rich_markup_mode=None)
    family.add_typer(import_module(f"grantha_cli._commands.{module}").app)
    return typer.main.get_group(family)
