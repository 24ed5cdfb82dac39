"""The least that a library needs for a job, and a clock that runs a job in a fresh process.

A process that has loaded the product is slower at the same job, which would flatter every ratio. So this
module imports nothing of the readers, and each job imports only its own library.
"""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path

from grantha_runtime.children import Child


def cpu_seconds() -> float:
    """Of this process, and of the children that it has waited for."""
    return time.process_time() + os.times().children_user + os.times().children_system


def fresh_seconds(
    job: Callable[..., object],
    *arguments: object,
    loaded: Sequence[str] = (),
    clock: Callable[[], float] = cpu_seconds,
) -> float:
    """The job's time in a new process, which has imported only the job's module and those `loaded`."""
    with closing(Child(loaded)) as child:
        child.run(_timed, clock, job, arguments)
        return float(child.connection.recv())


def _timed(
    connection: Connection,
    clock: Callable[[], float],
    job: Callable[..., object],
    arguments: Sequence[object],
) -> None:
    start = clock()
    job(*arguments)
    connection.send(clock() - start)


def rawdict(files: Sequence[bytes], with_drawings: bool = False) -> None:
    import pymupdf

    for data in files:
        with pymupdf.open(stream=data) as pdf:
            for page in pdf:
                page.get_text("rawdict")
                if with_drawings:
                    page.get_cdrawings()


def parse(pages: Sequence[bytes]) -> None:
    from parsel import Selector

    for data in pages:
        Selector(data.decode()).xpath("//text()").getall()


def copy_events(home: Path) -> None:
    """Reads and validates the projector's events in an embedded store, and copies them into a table."""
    from grantha_contracts.envelope import parse_event
    from grantha_contracts.topics import topics_read_by
    from grantha_runtime.settings import Settings
    from grantha_runtime.store.opening import open_store

    with open_store(Settings().embedded_in(home)) as store, store.connect() as db, db.transaction():
        db.execute("CREATE TABLE copied (id text, body jsonb)")
        with db.cursor().copy("COPY copied FROM STDIN") as copy:
            for message in store.log.read(topics_read_by("projector")):
                copy.write_row((parse_event(message.value).id, message.value.decode()))
        db.execute("DROP TABLE copied")


def tesseract(images: Sequence[Path], language: str) -> None:
    """It is told the language, and its pages are the right way up."""
    for image in images:
        command = ["tesseract", str(image), "-", "-l", language, "--psm", "6", "-c", "tessedit_do_invert=0"]
        subprocess.run(command, env=os.environ | {"OMP_THREAD_LIMIT": "1"}, capture_output=True, check=True)
