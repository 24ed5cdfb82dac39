"""How far a slow reading has come. Whoever runs the reading may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[int, int], None]
"""A listener is given the number of pages that OCR has read, and the number that it expects to read."""

LISTENER: ContextVar[Listener] = ContextVar("progress", default=lambda done, total: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = LISTENER.set(listener)
    try:
        yield
    finally:
        LISTENER.reset(token)
