"""What the installed release offers to programs. `python tests/e2e/surface.py` prints it, to be kept."""

import inspect
import json
import pkgutil
import re
from importlib import import_module
from importlib.metadata import entry_points
from unittest.mock import MagicMock

import typer
from pydantic_settings import BaseSettings

from grantha_contracts.topics import SERVICES, TOPIC_OF

PACKAGES = [
    "grantha",
    *(f"grantha_{name}" for name in ("contracts", "carnatic", "runtime", "catalogue", "cli", *SERVICES)),
]


def parameters(thing):
    """Each as its name, with `=` if it has a default and `*` if it must be named."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def parameters_by_name(names):
    return {name: parameters(pkgutil.resolve_name(name)) for name in names}


def takes_all_calls_of(now, then):
    positional = [[each.rstrip("=") for each in side if each[0] != "*"] for side in (now, then)]
    needed = [{each.lstrip("*") for each in side if each[-1] != "="} for side in (now, then)]
    return (
        {each.strip("*=") for each in then} <= {each.strip("*=") for each in now}
        and positional[0][: len(positional[1])] == positional[1]
        and needed[0] <= needed[1]
    )


def definitions():
    installed = {each.name for each in pkgutil.iter_modules()}
    for root in map(import_module, filter(installed.__contains__, PACKAGES)):
        inner = (each.name for each in pkgutil.walk_packages(root.__path__, f"{root.__name__}."))
        for module in (root, *(import_module(name) for name in inner if "._" not in name)):
            for name, thing in vars(module).items():
                is_own = getattr(thing, "__module__", None) == module.__name__
                is_constant = name.isupper() and re.search(
                    rf"(?m)^(\w+, )*{name}\b", inspect.getsource(module)
                )
                if (
                    name.isidentifier()
                    and name[0] != "_"
                    and (is_own or is_constant or name in vars(module).get("__all__", ()))
                ):
                    yield f"{module.__name__}:{name}", parameters(thing) if callable(thing) else []
                    for member, value in vars(thing).items() if inspect.isclass(thing) and is_own else ():
                        if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, property)):
                            yield f"{module.__name__}:{name}.{member}", parameters(value)


def words(create_app):
    """Commands, flags, routes with their operation ids, events and settings."""

    def of_command(command, path):
        yield from (
            path,
            *(f"{path} {flag}" for each in command.params for flag in each.opts if flag[0] == "-"),
        )
        for name, inner in getattr(command, "commands", {}).items():
            yield from of_command(inner, f"{path} {name}")

    (script,) = entry_points(group="console_scripts", name="grantha")
    yield from of_command(typer.main.get_command(import_module(script.module).app), "grantha")
    desk = MagicMock()
    desk.store.settings.max_document_bytes = 1
    for path, routes in create_app(desk, []).openapi()["paths"].items():
        for method, route in routes.items():
            given = (route["operationId"], *(each["name"] for each in route.get("parameters", ())))
            yield from (f"{method} {path} {each}" for each in given)
    yield from (f"{topic} {kind}" for kind, topic in TOPIC_OF.items())
    kinds = [BaseSettings]
    for kind in kinds:
        kinds += kind.__subclasses__()
        yield from (f"GRANTHA_{name.upper()}" for name in kind.model_fields if "grantha" in kind.__module__)


def words_of_desk():
    return set(words(import_module("grantha_desk._app").create_app))


if __name__ == "__main__":
    from grantha_curator.web.app import create_app

    print(json.dumps({"definitions": dict(definitions()), "words": sorted(set(words(create_app)))}))
