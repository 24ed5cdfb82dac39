"""The one way to run a Python function in another process.

A child is a fresh interpreter, so nothing here needs `fork`. `multiprocessing.Process` is not used, because
without `fork` it runs the caller's main script again, and users' scripts need no `if __name__` guard.
"""

import fcntl
import gc
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from threading import Thread

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
"""Those that this process may run on."""
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Child:
    """A process that imports some modules, and then waits to be sent a function.

    The child leads a process group, so whatever it starts (Tesseract, for example) ends with it, and Ctrl-C
    at the terminal reaches only the parent. The group also ends when the parent does, even by SIGKILL.
    """

    def __init__(self, modules: Sequence[str] = (), *, is_quiet: bool = False) -> None:
        """The child's standard output is discarded. If it `is_quiet`, so is its standard error."""
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = Pipe(duplex=False)
        with theirs, lifeline:
            ends = theirs.fileno(), lifeline.fileno()
            self._process = subprocess.Popen(
                # It imports from where this process does, and never from the working folder.
                [sys.executable, "-P", "-m", __name__, *map(str, ends), *modules],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL if is_quiet else None,
                pass_fds=ends,
                process_group=0,
            )

    def run(self, function: Callable[..., object], *arguments: object) -> None:
        """Have the child call `function(connection, *arguments)`, once. All of these must pickle."""
        with suppress(ConnectionError):  # a child that has died already is noticed by whoever reads from it
            self.connection.send((function, arguments))

    @property
    def status(self) -> int | None:
        """The exit status, or None while the child runs. It is -9 for one that signal 9 killed."""
        return self._process.poll()

    def close(self) -> None:
        """Kill the child and all that it started."""
        if not self.connection.closed:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self.connection.close()
            self._lifeline.close()


_waiting: list[Child] = []


def start_ahead(*modules: str) -> None:
    """Start a child now, so that it has imported these modules by the time `start_child` needs it."""
    _waiting.append(Child(modules))


def close_unused() -> None:
    while _waiting:
        _waiting.pop().close()


def start_child(function: Callable[..., object], *arguments: object) -> Child:
    try:
        child = _waiting.pop()
    except IndexError:  # asking first would let two threads count on the same child
        child = Child()
    child.run(function, *arguments)
    return child


def _end_with_parent(lifeline: int) -> None:
    """Nothing is written to the lifeline. However the parent ends, its end of that pipe closes."""

    def end_at_close() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    if sys.platform == "linux":
        # A thread would need the GIL, which a parser that hangs in C never gives up. So the kernel is
        # asked to send the group a fatal SIGIO when the pipe closes.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            end_at_close()  # the parent may have gone already
    else:
        Thread(target=end_at_close, daemon=True).start()


def collect_seldom() -> None:
    """We make many objects and few cycles. At Python's own 700, an import takes a fifth more CPU."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _run(connection: Connection, lifeline: int, modules: Sequence[str]) -> None:
    _end_with_parent(lifeline)
    collect_seldom()
    for module in modules:
        import_module(module)
    with suppress(EOFError, ConnectionError):  # the parent has gone
        function, arguments = connection.recv()
        function(connection, *arguments)


if __name__ == "__main__":
    _run(Connection(int(sys.argv[1])), int(sys.argv[2]), sys.argv[3:])
