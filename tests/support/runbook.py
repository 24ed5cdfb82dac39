"""The runbook's own commands, for tests to run."""

import re
import shlex

from tests.support.command import ROOT


def follow(heading, folder=None, names=()):
    """The arguments of each `grantha` command under the heading. `backup` lies in `folder`."""
    entry = re.search(
        rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^##|\Z)", (ROOT / "docs/runbook.md").read_text()
    )[1]
    meant = dict(names) | ({"backup": folder / "backup"} if folder else {})
    lines = re.findall(r"(?m)^grantha (.*)", entry)
    return [[meant.get(word, word) for word in shlex.split(line, comments=True)] for line in lines]
