"""Keeps released names importable. Each package imports this, which is all that it takes."""

import sys
import warnings
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from grantha_compat._old_names import OLD_NAMES


class _OldModule(ModuleType):
    """Reads and writes through to today's module, so that patching an old name still takes effect."""

    def __getattr__(self, name: str) -> Any:
        if (own := f"{self.__name__}:{name}") in OLD_NAMES:
            return _today(own)
        if (inner := f"{self.__name__}.{name}") in OLD_NAMES:
            return import_module(inner)
        if name == "__all__":
            return [each for each in dir(self) if not each.startswith("_")]
        return getattr(_today(self.__name__), name)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__") or isinstance(value, _OldModule):
            return super().__setattr__(name, value)
        module, new = self._home_of(name)
        vars(self).setdefault("__unpatched__", {}).setdefault(name, getattr(module, new, None))
        return setattr(module, new, value)

    def __delattr__(self, name: str) -> None:
        """How `mock.patch` ends a patch of a name that it didn't find in this module's own namespace."""
        setattr(*self._home_of(name), self.__unpatched__.pop(name))

    def _home_of(self, name: str) -> tuple[ModuleType, str]:
        target = OLD_NAMES.get(f"{self.__name__}:{name}", f"{OLD_NAMES[self.__name__]}:{name}")
        module, _, new = (target if isinstance(target, str) else target.target).partition(":")
        return import_module(module), new

    def __dir__(self) -> list[str]:
        own = (old.partition(":")[2] for old in OLD_NAMES if old.startswith(f"{self.__name__}:"))
        return sorted({*dir(_today(self.__name__)), *own})


@cache
def _today(old: str) -> Any:
    new = OLD_NAMES[old]
    return resolve_name(new if ":" in new else f"{new}:") if isinstance(new, str) else new.resolve()


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in OLD_NAMES:
            return None
        return ModuleSpec(name, self, is_package=any(old.startswith(f"{name}.") for old in OLD_NAMES))

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        _today(module.__name__)
        message = f"{module.__name__} is deprecated. The supported API is `grantha`: see docs/python.md"
        warnings.warn(message, DeprecationWarning, stacklevel=2)  # importlib's frames are passed over


sys.meta_path.insert(0, _Finder())
