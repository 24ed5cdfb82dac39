"""The rules as a file that a person edits and hands back."""

import json
from collections import Counter
from typing import Any

from grantha_carnatic.documents.sources import site_name
from grantha_contracts.rules import Rules

_BASE = "basedOn"


class WrongRules(ValueError):
    """The message gives the cause and the remedy."""


def as_file(rules: Rules) -> str:
    """The file names the version that it was copied from, so an outdated file can be refused."""
    fields = {_BASE: rules.version} | rules.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(fields, indent=2, ensure_ascii=False)


def from_file(written: Any, current: Rules) -> Rules:
    """The rules that are to replace `current`. Raises WrongRules or a ValidationError."""
    base = written.pop(_BASE, None) if isinstance(written, dict) else None
    rules = Rules.model_validate(written, extra="forbid")  # a misspelt key must not pass for no rule
    rules = rules.but(sources=tuple(each.but(name=site_name(each.name)) for each in rules.sources))
    if twice := [name for name, count in Counter(each.name for each in rules.sources).items() if count > 1]:
        raise WrongRules(f"The file lists {twice[0]} twice. Keep one of the two.")
    if base == current.version or rules == current:
        return rules
    again = "Nothing was changed. Save `grantha rules show` again, and make your change in that."
    if widened := [
        each.name for each in current.sources if {*rules.source(each.name).public} - {*each.public}
    ]:
        raise WrongRules(
            f"The file was not made from the rules in force, and would show what they keep back of "
            f"{', '.join(widened)}. {again}"
        )
    if base:
        raise WrongRules(
            f"The file was made from version {base}, and would undo what led to {current.version}. {again}"
        )
    return rules
