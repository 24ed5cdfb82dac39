"""How far a slow reading has come. Whoever runs the reading may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[int, int], None]
"""Takes the pages that OCR has read, and those that it expects to."""

LISTENER: ContextVar[Listener] = ContextVar("progress", default=lambda done, total: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = LISTENER.set(listener)
    try:
        yield
    finally:
        LISTENER.reset(token)
