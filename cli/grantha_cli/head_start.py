"""A command that only reads is mostly imports and the private PostgreSQL's start. This overlaps the two."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from grantha_runtime.settings import Settings
from grantha_runtime.storage.postgres import Cluster


@contextmanager
def database_starting() -> Iterator[None]:
    """It creates none. If the start fails, opening the store meets the same fault and names it."""
    settings = Settings()
    folder = settings.home / "postgres"

    def start() -> None:
        if not settings.database_url and folder.exists():
            using.enter_context(Cluster(folder).in_use())

    with ExitStack() as using, ThreadPoolExecutor(1) as pool:
        pool.submit(start)
        yield
