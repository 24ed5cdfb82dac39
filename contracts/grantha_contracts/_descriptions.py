"""The docstrings under a model's fields, for its JSON Schema.

Pydantic can gather them, but it parses each class's source as the class is made, which every start would pay.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise


def descriptions_of(model: type) -> dict[str, str]:
    """By field name, its bases' too."""
    found: dict[str, str] = {}
    for kind in reversed(model.__mro__):
        if kind.__module__.startswith("grantha"):
            found |= _in_module(kind.__module__).get(kind.__name__, {})
    return found


@cache
def _in_module(name: str) -> dict[str, dict[str, str]]:
    nodes = ast.walk(ast.parse(inspect.getsource(sys.modules[name])))
    return {each.name: dict(_in_class(each)) for each in nodes if isinstance(each, ast.ClassDef)}


def _in_class(node: ast.ClassDef) -> Iterator[tuple[str, str]]:
    for pair in pairwise(node.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                yield field, inspect.cleandoc(text)
