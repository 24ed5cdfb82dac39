"""What import-linter can't see."""

import ast
import re
import tomllib
from collections import defaultdict

from grantha_contracts.topics import SERVICES
from tests.support.command import ROOT

PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
TREES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes())
    for package in PACKAGES["packages"]
    for path in (ROOT / package).rglob("*.py")
}


def nodes(kind, under=""):
    return [
        (p, n)
        for p, tree in TREES.items()
        if re.match(under, p)
        for n in ast.walk(tree)
        if isinstance(n, kind)
    ]


def test_only_the_queries_run_sql_on_the_read_models():
    readers = r"(cli|web|api|services/projector|libs/catalogue)/(?!.*/_queries/|.*/_files/tables)"  # SQLite
    sql = re.compile(r"\b(SELECT|INSERT INTO|DELETE FROM|UPDATE)\s")
    assert [path for path, node in nodes(ast.Constant, readers) if sql.search(str(node.value))] == []
    assert [
        path
        for path, node in nodes(ast.Call, readers)
        if getattr(node.func, "attr", "") in ("rows", "stream", "execute")
    ] == []


def test_the_runtime_names_no_service():
    assert [path for path, node in nodes(ast.Constant, "libs/runtime") if node.value in SERVICES] == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path, node in nodes(ast.ClassDef):
        homes[node.name].append(path)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1 and name[0] != "_"} == {}


def test_every_module_is_private_unless_it_is_declared():
    public = [path for path in TREES if "/_" not in path and not path.startswith("contracts/")]
    assert sorted(public) == ["api/grantha/sites.py", "cli/grantha_cli/main.py"]
