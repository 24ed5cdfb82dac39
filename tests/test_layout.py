"""What import-linter can't see."""

import ast
import re
import tomllib
from collections import Counter, defaultdict
from graphlib import TopologicalSorter

import grimp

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
    readers = r"(cli|web|api|services/projector|libs/catalogue|libs/application)/"
    readers += r"(?!.*/(queries|search|folds)/|.*/exports/tables)"  # the last writes SQLite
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


def test_no_folder_has_more_than_twenty_modules():
    folders = Counter(path.rpartition("/")[0] for path in TREES if not path.endswith("__init__.py"))
    assert {folder: count for folder, count in folders.items() if count > 20} == {}


def test_no_import_runs_in_a_circle():
    """Imports inside functions and for type checking count too."""
    graph = grimp.build_graph(*(path.rpartition("/")[2] for path in PACKAGES["packages"]), cache_dir=None)
    TopologicalSorter(
        {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    ).prepare()
