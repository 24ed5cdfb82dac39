"""A function or class of today, under the arguments and members that it was released with."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from operator import attrgetter
from pkgutil import resolve_name
from typing import Any, NamedTuple


class Adapted(NamedTuple):
    target: str
    arguments: Mapping[str, str] = {}
    """Old names, with the new."""
    members: Mapping[str, str] = {}
    given: Mapping[str, object] = {}
    """Arguments that it didn't have, with the values that keep its behaviour."""

    def resolve(self) -> Any:
        target = resolve_name(self.target)
        if not inspect.isclass(target):
            return self._wrap(target)
        members: dict[str, Any] = {"__init__": self._wrap(target.__init__)}
        for old, new in self.members.items():
            members[old] = getattr(target, new, None) or property(attrgetter(new))
        return type(target.__name__, (target,), members)

    def _wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def as_released(*args: Any, **named: Any) -> Any:
            renamed = {self.arguments.get(name, name): value for name, value in named.items()}
            return function(*args, **{**self.given, **renamed})

        old, signature = {new: old for old, new in self.arguments.items()}, inspect.signature(function)
        parameters = [each.replace(name=old.get(name, name)) for name, each in signature.parameters.items()]
        vars(as_released)["__signature__"] = signature.replace(parameters=parameters)
        return as_released
