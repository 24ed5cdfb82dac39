"""Lets the tests of one process share the extractor's child processes, which take a second to start."""

import os
from contextlib import contextmanager
from queue import Empty, LifoQueue

from grantha_extractor.sandbox import Sandbox


class SharedSandboxes:
    """Stands where an extractor has its own sandbox, and gives each call to a real one that is idle."""

    def __init__(self):
        self._idle, self._path = LifoQueue(), os.environ["PATH"]

    def for_an_extractor(self):
        """A test that changes PATH, to hide Tesseract for example, needs a child that starts with it."""
        return self if os.environ["PATH"] == self._path else Sandbox()

    def call(self, *arguments, **options):
        with self._borrowed() as sandbox:
            return sandbox.call(*arguments, **options)

    def close(self):
        """The children outlive the extractor."""

    def end(self):
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _borrowed(self):
        try:
            sandbox = self._idle.get_nowait()
        except Empty:
            sandbox = Sandbox()
        try:
            yield sandbox
        finally:
            self._idle.put(sandbox)
