"""The canon's files. Each is made once for each state of the canon, by one request while the others wait."""

import asyncio
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool

from grantha_catalogue.exports.formats import Format
from grantha_catalogue.queries import canon
from grantha_catalogue.queries.catalogue import PublicCatalogue
from grantha_web.models import ReadModels


class Made(NamedTuple):
    path: Path
    cursor: str
    """The cursor of the last change that the file is sure to have."""
    checked_at: float
    """When the canon was last seen to have no later change."""


class Downloads:
    def __init__(self, models: ReadModels) -> None:
        self._models = models
        self._folder = TemporaryDirectory(prefix="grantha-downloads-")
        self._turns: dict[Format, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._made: dict[Format, Made] = {}

    async def file(self, kind: Format) -> Made:
        """A request that waits here holds no thread and no connection, so any number of them may."""
        asked_at = time.monotonic()
        async with self._turns[kind]:
            if kind not in self._made or self._made[kind].checked_at < asked_at:
                self._made[kind] = await run_in_threadpool(self._up_to_date, kind)
            return self._made[kind]

    def _up_to_date(self, kind: Format) -> Made:
        folder, now = Path(self._folder.name), time.monotonic()
        with self._models.read_models.connection() as db:
            cursor = canon.cursor_at(PublicCatalogue(db)) or "empty"
            if not (path := folder / f"{cursor}-{kind.file_name}").exists():
                earlier = sorted(folder.glob(f"*-{kind.file_name}"), key=lambda each: each.stat().st_mtime)
                for stale in earlier[:-1]:  # the last may be about to be sent
                    stale.unlink()
                with (unfinished := path.with_suffix(".part")).open("wb") as file:
                    kind.write(canon.everything(PublicCatalogue(db)), file)
                unfinished.rename(path)
        return Made(path, cursor, now)
