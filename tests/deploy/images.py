"""Stands in for an image: a process that can import only what its service's image installs."""

import sys
import tomllib
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.command import ROOT

_WITHOUT = """import sys
from importlib.machinery import PathFinder
absent, find = set(sys.argv.pop(1).split()), PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)
from grantha_cli.main import main
main()"""


def requirements_of(group):
    entries = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"][group]
    return set().union(
        *({each} if isinstance(each, str) else requirements_of(each["include-group"]) for each in entries)
    )


@cache
def entry_point(service):
    installed, waiting = {("sangeetha-grantha", "")}, [*map(Requirement, requirements_of(service))]
    for requirement in waiting:
        for extra in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), extra)) not in installed:
                installed.add(key)
                needs = map(Requirement, metadata.requires(requirement.name) or ())
                waiting += [
                    each for each in needs if not each.marker or each.marker.evaluate({"extra": extra})
                ]
    absent = [
        module
        for module, packages in metadata.packages_distributions().items()
        if module not in sys.stdlib_module_names
        and not any((canonicalize_name(each), "") in installed for each in packages)
    ]
    return [sys.executable, "-c", _WITHOUT, " ".join(absent)]
