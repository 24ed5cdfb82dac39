"""Runs a function in a reused child process, so that a crash or a hang costs one call."""

import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.progress import LISTENER
from grantha_runtime.children import Child, start_child

_Result = TypeVar("_Result")


class Sandbox:
    """One thread may use it at a time. The child starts at the first call, and again after it is lost."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def call(self, function: Callable[..., _Result], *arguments: object, seconds: float) -> _Result:
        """Raises only `Unreadable`. The function, its arguments and its result must pickle."""
        if self._child and self._child.status is not None:
            self.close()
        child = self._child = self._child or start_child(_serve)
        try:
            child.connection.send((function, arguments))
            result: _Result | Unreadable = _answer(child.connection, seconds)
        except (EOFError, OSError) as error:
            self.close()
            raise Unreadable(f"the parser crashed on it (exit status {child.status})") from error
        except BaseException:
            self.close()
            raise
        if isinstance(result, Unreadable):
            raise result
        return result

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()


def _answer(connection: Connection, seconds: float) -> Any:
    """Waits for the child's result, and passes its progress on to the listener meanwhile."""
    deadline = time.monotonic() + seconds
    while connection.poll(max(0, deadline - time.monotonic())):
        is_result, message = connection.recv()
        if is_result:
            return message
        LISTENER.get()(*message)
    raise Unreadable(f"reading it took over {seconds:g} s, the limit (GRANTHA_MAX_DOCUMENT_SECONDS)")


def _outcome(function: Callable[..., Any], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Unreadable as refusal:
        return type(refusal)(str(refusal))
    except Exception as error:
        return Unreadable(f"the parser failed on it ({type(error).__name__}: {str(error)[:200]!a})")


def _serve(connection: Connection) -> None:
    """The child's loop. Each message back says whether it is the call's result, or only its progress."""
    LISTENER.set(lambda *progress: connection.send((False, progress)))
    while True:
        connection.send((True, _outcome(*connection.recv())))
