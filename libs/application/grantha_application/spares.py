"""Processes that load the services and wait for a store. To start them early, this loads little."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from grantha_runtime.children import kill_group, start_module
from grantha_runtime.collecting import collect_seldom

if TYPE_CHECKING:
    from grantha_runtime.store.opening import Store

FIRST = ("fetcher", "extractor")
_LATER = ("enricher", "resolver", "projector", "voter", "curator")
_MOST_READERS = 4
_FILES_LOOKED_AT = 2000
CAN_FORK = sys.platform == "linux"  # macOS's own libraries may crash after a fork
LARGE_BYTES = 2**20
"""Less is through the pipeline before another process has started."""


class Spares:
    def __init__(self, cores: int | None = None) -> None:
        cores = cores or os.cpu_count() or 1
        more_readers = ["extractor"] * (min(cores, _MOST_READERS) - 1)
        self.services = (*FIRST, *more_readers, *_LATER) if cores > 1 else ()
        self._waiting: list[subprocess.Popen[bytes]] = []
        self.are_serving = False

    def start_if_foreseen(self, words: Sequence[str]) -> None:
        """From a command line that is yet to be parsed. A wrong guess costs a moment of another core."""
        is_import = words[:1] == ["import"] and not {"--plan", "--no-wait", "--help"} & set(words)
        if is_import and not os.environ.get("GRANTHA_KAFKA_BOOTSTRAP") and _are_large(words[1:]):
            self.start()

    def start(self) -> None:
        groups = [self.services] if self.services and CAN_FORK else [(name,) for name in self.services]
        self._waiting = self._waiting or [
            start_module(__name__, *names, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for names in groups
        ]

    def serve(self, store: "Store") -> None:
        """Those that have started begin to run their services."""
        from pydantic import SecretStr

        settings = store.settings.model_copy(update={"database_url": SecretStr(store.database_url)})
        for child in () if self.are_serving else self._waiting:
            assert child.stdin
            with suppress(BrokenPipeError):  # whoever takes it says how it died
                os.write(child.stdin.fileno(), pickle.dumps(settings))
        self.are_serving = bool(self._waiting)

    def taken(self) -> Iterator[subprocess.Popen[bytes]]:
        self.are_serving = False
        while self._waiting:
            yield self._waiting.pop()

    def close(self) -> None:
        """What their services have in hand is a transaction each, and is done again."""
        for child in self.taken():
            with child:
                kill_group(child.pid)


@cache
def spares_of_the_command() -> Spares:
    return Spares()


def _are_large(names: Sequence[str]) -> bool:
    paths = chain.from_iterable(chain([path], path.rglob("*")) for path in map(Path, filter(None, names)))
    with suppress(OSError):  # the command will say why
        sizes = (path.stat().st_size for path in islice(paths, _FILES_LOOKED_AT) if path.is_file())
        return any(total >= LARGE_BYTES for total in accumulate(sizes))
    return False


if __name__ == "__main__":
    collect_seldom()  # before the imports, which make most of its objects
    from grantha_application.spare import wait_and_serve

    wait_and_serve(sys.argv[1:])
