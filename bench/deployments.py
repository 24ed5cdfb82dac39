"""Empty deployments to measure, with PostgreSQL and Kafka as durable as they are by default."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
import psutil
from pydantic import SecretStr

from grantha_runtime.settings import Settings
from grantha_runtime.storage.postgres import Cluster
from tests.support.broker import any_broker
from tests.support.command import SAMPLES, Grantha
from tests.support.invented import write_repertoire


class WholeCommand(Grantha):
    """Each call has a process of its own, so that its time includes the start-up."""

    def __call__(self, *arguments: object, code: Any = 0, own_process: bool = True) -> Any:
        return super().__call__(*arguments, code=code, own_process=own_process)  # type: ignore[no-untyped-call]


@contextmanager
def embedded(**variables: str) -> Iterator[Any]:
    with tempfile.TemporaryDirectory(prefix="grantha-bench-") as home:
        settings = Settings(home=Path(home), database_url=None, kafka_bootstrap=None, blob_url=None)
        grantha = WholeCommand(settings, **variables)  # type: ignore[no-untyped-call]
        grantha("status")  # creates the cluster
        yield grantha


@contextmanager
def on_kafka() -> Iterator[tuple[Any, list[psutil.Process], psutil.Process]]:
    """The command, its seven running services, and its PostgreSQL. A first import has warmed them up."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grantha-bench-")))
        settings = Settings(
            home=home,
            blob_url=None,
            database_url=SecretStr(stack.enter_context(Cluster(home / "postgres").in_use())),
            kafka_bootstrap=stack.enter_context(any_broker(os.environ.get("GRANTHA_KAFKA_BOOTSTRAP"))),
            topic_prefix=f"bench-{uuid4().hex[:8]}",
        )
        grantha = WholeCommand(settings)  # type: ignore[no-untyped-call]
        services = stack.enter_context(grantha.services(stderr=subprocess.DEVNULL))
        grantha("import", "--source", "guruguha.org", SAMPLES / "guruguha.org")
        postgres = int((home / "postgres/data/postmaster.pid").read_text().split()[0])
        yield grantha, [psutil.Process(each.pid) for each in services], psutil.Process(postgres)


@contextmanager
def client_of(grantha: Any, command: str) -> Iterator[httpx.Client]:
    """Runs `serve` or `site` during the block. The desk's client is signed in."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with grantha.start(command, "--port", "0", **pipes) as server:
        try:
            url, _, token = server.stdout.readline().split()[-1].partition("/sign-in?token=")
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=None) as client:
                yield client
        finally:
            server.terminate()


@contextmanager
def desk_of(witnesses: int) -> Iterator[httpx.Client]:
    with tempfile.TemporaryDirectory() as folder, embedded() as grantha:
        for source, paths in write_repertoire(Path(folder, "documents"), witnesses, as_pages=False).items():
            print(grantha("import", "--source", source, *paths).stdout, end="", flush=True)
        with client_of(grantha, "serve") as client:
            yield client


@contextmanager
def stopwatch(times: list[float]) -> Iterator[None]:
    start = time.perf_counter()
    yield
    times.append(time.perf_counter() - start)


def verdict(
    what: str, measured: float, floor_name: str, floor: float, limit: float | None = None, unit: str = "s"
) -> bool:
    """Print a figure beside its floor, and say whether their ratio is within the limit, if there is one."""
    ratio = measured / floor
    target = f" (at most {limit:g})" if limit else ""
    print(
        f"{what}: {measured:.2f} {unit}; {floor_name}: {floor:.2f} {unit}; ratio {ratio:.2f}{target}",
        flush=True,
    )
    return not limit or ratio <= limit
