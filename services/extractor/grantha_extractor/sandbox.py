"""Runs a function in a reused child process, so that a crash or a hang costs one call."""

import fcntl
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.progress import LISTENER
from grantha_runtime.children import kill_group, start_module
from grantha_runtime.collecting import collect_seldom

_Result = TypeVar("_Result")
_AHEAD: "list[_Child]" = []


class Sandbox:
    """For one thread at a time. The child starts at the first call, and again after it is lost."""

    def __init__(self) -> None:
        self._child = _AHEAD.pop() if _AHEAD else None

    def call(self, function: Callable[..., _Result], *arguments: object, seconds: float) -> _Result:
        """Raises only `Unreadable`. The function, its arguments and its result must pickle."""
        if self._child and self._child.process.poll() is not None:
            self.close()
        child = self._child = self._child or _Child()
        try:
            child.connection.send((function, arguments))
            result: _Result | Unreadable = _answer(child.connection, seconds)
        except (EOFError, OSError) as error:
            self.close()
            raise Unreadable(f"the parser crashed on it (exit status {child.process.returncode})") from error
        except BaseException:
            self.close()
            raise
        if isinstance(result, Unreadable):
            raise result
        return result

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()


def _answer(connection: Connection, seconds: float) -> Any:
    """Passes on the child's progress meanwhile."""
    deadline = time.monotonic() + seconds
    while connection.poll(max(0, deadline - time.monotonic())):
        is_result, message = connection.recv()
        if is_result:
            return message
        LISTENER.get()(*message)
    raise Unreadable(f"reading it took over {seconds:g} s, the limit (GRANTHA_MAX_DOCUMENT_SECONDS)")


def fork_ahead() -> None:
    """Only while this process has no thread and no connection. The first sandbox then has nothing to load."""
    _AHEAD.append(_Child(is_forked=True))


def _spawned(*ends: int) -> subprocess.Popen[bytes]:
    """A parser's chatter must not reach the command's JSON."""
    return start_module(__name__, *ends, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, pass_fds=ends)


class _Fork:
    """As `_spawned`."""

    def __init__(self, ours: Sequence[int], connection: int, lifeline: int) -> None:
        self.returncode: int | None = None
        self.pid = os.fork()
        os.setpgid(self.pid, 0)  # by both, so that it holds whichever goes on first
        if not self.pid:
            try:
                for each in ours:
                    os.close(each)
                for each in (0, 1):
                    os.dup2(os.open(os.devnull, os.O_RDWR), each)
                _live(connection, lifeline)
            finally:
                os._exit(1)

    def poll(self, flags: int = os.WNOHANG) -> int | None:
        if self.returncode is None and (ended := os.waitpid(self.pid, flags))[0]:
            self.returncode = os.waitstatus_to_exitcode(ended[1])
        return self.returncode

    def wait(self) -> None:
        self.poll(0)


class _Child:
    def __init__(self, *, is_forked: bool = False) -> None:
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        with theirs, os.fdopen(lifeline):
            ours, ends = [self.connection.fileno(), self._lifeline], (theirs.fileno(), lifeline)
            self.process = _Fork(ours, *ends) if is_forked else _spawned(*ends)

    def end(self) -> None:
        """Ends the child and what it started, such as Tesseract."""
        kill_group(self.process.pid)
        self.process.wait()
        self.connection.close()
        os.close(self._lifeline)


def _die_with_parent(lifeline: int) -> None:
    """However the parent ends, its end of the pipe closes, and Linux sends this group a fatal SIGIO.

    A watching thread would need the GIL, which a parser that hangs in C never gives up.
    """
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        os.read(lifeline, 1)  # returns only if the parent has gone already
        sys.exit()


def _outcome(function: Callable[..., Any], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Unreadable as refusal:
        return Unreadable(str(refusal))
    except Exception as error:
        return Unreadable(f"the parser failed on it ({type(error).__name__}: {str(error)[:200]!a})")


def _serve(connection: Connection) -> None:
    LISTENER.set(lambda *progress: connection.send((False, progress)))
    with suppress(EOFError, BrokenPipeError):
        while True:
            connection.send((True, _outcome(*connection.recv())))


def _live(connection: int, lifeline: int) -> None:
    _die_with_parent(lifeline)
    collect_seldom()
    _serve(Connection(connection))


if __name__ == "__main__":
    _live(*map(int, sys.argv[1:]))
