"""The commands by task. Each is imported when it is asked for, so that none pays for the others."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

TASKS = {
    "Try it": {
        "demo": ("documents.demo", "Import the bundled samples and show the result."),
        "extract": ("documents.extract", "Print what documents say, as JSON."),
        "transliterate": ("looking.transliterate", "Write a text in other scripts."),
    },
    "Bring documents in": {
        "import": ("documents.imports", "Read documents into the catalogue."),
        "harvest": ("documents.harvest", "Import every document that a site's index names."),
        "reharvest": ("documents.harvest", "Fetch documents again, and whatever their index has gained."),
        "gaps": ("documents.harvest", "List what a source's index names and the canon lacks."),
        "batch": ("documents.batch", "Follow and control imports and harvests."),
        "failures": ("documents.failures", "List the documents that failed, and clear them."),
    },
    "Correct a reading": {
        "mark": ("documents.marks", "Correct how a document is read, by marking a few of its lines."),
        "teach": ("documents.marks", "Read a whole source as its marked documents are read."),
    },
    "Look": {
        "status": ("looking.inspect", "Count what is held, what waits and what failed."),
        "list": ("looking.inspect", "List every live krithi."),
        "search": ("looking.search", "Find krithis by title or by any line."),
        "show": ("looking.inspect", "Show a krithi, with the document behind each field."),
        "export": ("looking.inspect", "Print the published canon: JSON Lines, TEI, CSV or SQLite."),
        "digest": ("looking.inspect", "Print one hash of groupings, votes and proposals."),
    },
    "Review": {
        "serve": ("operating.operate", "Run every service with the web pages."),
        "review": ("curating.sampling", "List what waits for a curator, and decide."),
        "decisions": ("curating.undoing", "List what people have decided."),
        "undo": ("curating.undoing", "Strike out a decision, whatever has happened since."),
        "audit": ("curating.audit", "Look for faults in the catalogue, and keep the results."),
        "rules": ("curating.rules", "Show or change sources, tiers, authority and thresholds."),
        "rulings": ("curating.rulings", "Rule once what a source means by a heading."),
    },
    "Decide identity": {
        "duplicates": ("curating.identity", "List krithis that may be one work, and judge them."),
        "merge": ("curating.identity", "Make krithis one."),
        "unmerge": ("curating.identity", "Undo a merge."),
        "split": ("curating.identity", "Part some witnesses from the rest of a krithi."),
        "names": ("curating.names", "List the names that didn't resolve, and say what they mean."),
        "reference": ("curating.names", "The ragas, talas, composers and deities that are known."),
        "facts": ("curating.facts", "Show or correct the facts of a composer, raga or tala."),
    },
    "Enrich": {
        "enrich": ("curating.enrich", "Propose scripts, deities, temples and tags."),
        "words": ("curating.words", "List doubtful words, and rule on each once."),
        "temples": ("curating.enrich", "The temples that are known, and those that sources name."),
    },
    "Run services": {
        "run": ("operating.operate", "Run one service until SIGTERM."),
        "site": ("operating.site", "Serve only the public site and API."),
        "migrate": ("operating.operate", "Create the topics and bring the tables up to date."),
    },
    "Mend": {
        "doctor": ("operating.doctor", "Check the blobs, the log, the read models and the topics."),
        "retract": ("documents.retract", "Take documents back, or move them to their right source."),
        "replay": ("operating.replay", "Run a service's code again over what it has seen."),
        "rebuild": ("operating.operate", "Build the read models again from the log."),
        "dead-letters": ("operating.dead_letters", "List, read and retry events that could not be handled."),
        "log": ("operating.log", "Read, back up and move the log."),
        "blobs": ("operating.blobs", "Check and prune the stored documents."),
    },
}
"""Each command's module in `commands`, and its line in `grantha --help`."""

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
    family.add_typer(import_module(f"grantha_cli.commands.{module}").app)
    return typer.main.get_group(family)
