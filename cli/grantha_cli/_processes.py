"""The embedded services. For a large import the busiest run in other processes, so that every core works."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from threading import Event as Flag, Thread

from pydantic import SecretStr

from grantha_cli._services import service_class
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.payload import Payload
from grantha_contracts.topics import SERVICES
from grantha_runtime import _ledger as ledger
from grantha_runtime._collecting import collect_seldom
from grantha_runtime._logging import configure_logging
from grantha_runtime._settings import Settings
from grantha_runtime._store import ServiceFailed, Store, open_store

_BUSIEST = ("enricher", "resolver", "projector", "voter", "curator")
_CAN_FORK = sys.platform == "linux"  # macOS's own libraries may crash after a fork
_MOST_READERS = 4
_SECONDS_TO_STOP = 3
_LARGE_BYTES = 2**20
"""Less is through the pipeline before another process has started."""


def is_large(payloads: Sequence[Payload]) -> bool:
    uploads = (each.upload for each in payloads if isinstance(each, ImportRequested))
    return sum(upload.size for upload in uploads if upload) >= _LARGE_BYTES


@contextmanager
def spread_over_cores(store: Store, cores: int | None = None) -> Iterator[Callable[[], None]]:
    """As `store.running` with every service."""
    cores = cores or os.cpu_count() or 1
    apart = _BUSIEST if cores > 1 else ()
    groups = [apart] if apart and _CAN_FORK else [(name,) for name in apart]
    # Each replica of the extractor reads in a process of its own.
    here = [name for name in SERVICES if name not in apart] + ["extractor"] * (min(cores, _MOST_READERS) - 1)
    with ExitStack() as stack:
        checks = [stack.enter_context(_in_processes(store, names)) for names in groups]
        checks.append(stack.enter_context(store.running([*map(service_class, here)])))

        def check() -> None:
            for each in checks:
                each()

        yield check
    with store.connect() as db:
        ledger.tidy(db)


@contextmanager
def _in_processes(store: Store, names: Sequence[str]) -> Iterator[Callable[[], None]]:
    """One for each service. They end when their input does, so however this process ends."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *names],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        process_group=0,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    ) as child:
        assert child.stdin
        settings = store.settings.model_copy(update={"database_url": SecretStr(store.database_url)})
        pickle.dump(settings, child.stdin)
        child.stdin.flush()

        def kill() -> None:
            """What they have in hand is a transaction each, and is done again."""
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)

        def check() -> None:
            if child.poll() is not None and child.stdout:
                kill()
                said = child.stdout.read().decode(errors="replace").strip()
                raise ServiceFailed(said or _stopped("services", child.returncode))

        try:
            yield check
        except BaseException:
            kill()
            raise


def _stopped(whose: str, status: int) -> str:
    how = f"was killed by signal {-status}" if status < 0 else f"has stopped with exit status {status}"
    return f"The process of the {whose} {how}. Nothing is lost: run the command again."


def _fork_for_each(names: Sequence[str], settings: Settings) -> int:
    """The children share these imports. Gives the status of the first that fails, or 0 at their end."""
    import_module("grantha_runtime._loop")
    for name in names:
        service_class(name)
    gc.freeze()
    children = {}
    for name in names:
        if not (pid := os.fork()):
            sys.exit(_serve(name, settings))
        children[pid] = name
    for _ in names:
        pid, ending = os.wait()
        status = os.waitstatus_to_exitcode(ending)
        if status < 0:  # one that is killed can't say so itself
            print(_stopped(children[pid], status))
        if status:
            return status
    return 0


def _serve(name: str, settings: Settings) -> int:
    stop = Flag()

    def outlive_no_one() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        stop.set()
        time.sleep(_SECONDS_TO_STOP)
        os._exit(0)

    Thread(target=outlive_no_one, daemon=True).start()
    configure_logging(settings.log_level or "error")
    try:
        with open_store(settings) as store, store.running([service_class(name)], stop) as check:
            stop.wait()
        gc.freeze()
        check()
    except Exception as error:
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    collect_seldom()
    try:
        given = pickle.load(sys.stdin.buffer)
    except EOFError:  # the command has ended already
        sys.exit(1)
    sys.exit(_fork_for_each(sys.argv[1:], given) if _CAN_FORK else _serve(sys.argv[1], given))
