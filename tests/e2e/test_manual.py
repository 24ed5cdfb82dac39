"""The manual is true: its commands run or parse, its links lead somewhere, and it leaves nothing out."""

import re
import shlex
import shutil

import pytest
import typer

from grantha_cli.main import app
from grantha_contracts.topics import PAYLOADS
from grantha_desk.settings import DeskSettings
from grantha_extractor.settings import ExtractorSettings
from grantha_fetcher.settings import FetcherSettings
from grantha_runtime.settings import Settings
from tests.support.command import ROOT, Grantha

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
GRANTHA = typer.main.get_command(app)
TUTORIAL = ROOT / "docs/first-book.md"


def blocks(language, pages=PAGES):
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", "".join(PAGES[each] for each in pages)))


def run_console(grantha, pages):
    """Returns how many commands ran. Each must print what stands below it."""
    console = blocks("console", pages).replace("\\\n", "")
    sessions = re.findall(r"(?m)^\$ grantha (.*)\n((?:[^$].*\n)*)", console)
    assert len(sessions) == console.count("$ ")
    for line, printed in sessions:
        assert printed in grantha(*shlex.split(line)).stdout
    return len(sessions)


@pytest.fixture
def grantha(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    return Grantha(Settings(home=tmp_path / "home", database_url=None, kafka_bootstrap=None))


def test_each_console_block_runs_on_the_demo(grantha):
    grantha("demo")
    assert run_console(grantha, [each for each in PAGES if each != TUTORIAL]) > 15


def test_the_tutorial_leads_from_an_empty_store_to_six_published_songs(grantha):
    assert run_console(grantha, [TUTORIAL]) > 4
    assert [(it["composer"], len(it["sections"])) for it in grantha.export()] == [("Tyagaraja", 3)] * 6


@pytest.mark.parametrize("line", re.findall(r"(?m)^grantha (.*)", blocks("sh")))
def test_each_other_command_parses(line):
    command, words = GRANTHA, shlex.split(line, comments=True)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    _, left_over, _ = command.make_parser(command.context_class(command)).parse_args(words)
    assert not left_over


def test_each_link_leads_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            headings = re.findall(
                r"(?m)^#+ (.*)",
                PAGES.get(path, "").lower().replace("`", "").replace(" ", "-").replace("#-", "# "),
            )
            assert path.exists() and (not anchor or anchor in headings), (page.name, target, anchor)


def test_every_command_event_and_setting_is_in_it():
    kinds = Settings, DeskSettings, ExtractorSettings, FetcherSettings
    settings = [f"GRANTHA_{name.upper()}" for kind in kinds for name in kind.model_fields]
    for names, text in (
        (GRANTHA.commands, PAGES[ROOT / "docs/commands.md"]),
        ([payload.__name__ for payload in PAYLOADS.values()], PAGES[ROOT / "docs/events.md"]),
        (settings, "".join(PAGES.values())),
    ):
        assert [name for name in names if f"`{name}`" not in text] == []
