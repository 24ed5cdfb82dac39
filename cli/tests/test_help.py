import re

import typer

from grantha_cli.main import app
from grantha_runtime.settings import Settings
from tests.support.command import ROOT, Grantha


def test_help_has_every_command_once_in_the_manuals_groups():
    _, *groups = re.split(r"(?m)^(?=\w[\w ]+:$)", Grantha(Settings())("--help").stdout)
    shown = {each.partition(":")[0].lower(): re.findall(r"(?m)^  (\w\S*)", each) for each in groups[1:]}
    rows = re.findall(r"(?m)^\| ([a-z ]+) \| (`.*`) \|", (ROOT / "docs/commands.md").read_text("utf-8"))
    assert list(shown.items()) == [(task, re.findall("`(.*?)`", names)) for task, names in rows]
    assert sorted(name for names in shown.values() for name in names) == sorted(
        typer.main.get_command(app).commands
    )


def test_a_shell_completes_commands_and_flags():
    def completions(words):
        asked = {"COMP_WORDS": f"grantha {words}", "COMP_CWORD": str(len(words.split()))}
        return Grantha(Settings(), _GRANTHA_COMPLETE="complete_bash", **asked)().stdout.split()

    assert completions("reb") == ["rebuild"]
    assert completions("rebuild --a") == ["--all"]
