"""The embedded services. For a large import they run in other processes, so that every core works."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from grantha_application.services import all_services
from grantha_application.spares import LARGE_BYTES, Spares
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.payload import Payload
from grantha_runtime.children import kill_group
from grantha_runtime.errors import Misconfigured
from grantha_runtime.operations.tidying import tidy
from grantha_runtime.store.opening import ServiceFailed, Store


def is_large(payloads: Sequence[Payload]) -> bool:
    uploads = (each.upload for each in payloads if isinstance(each, ImportRequested))
    return sum(upload.size for upload in uploads if upload) >= LARGE_BYTES


@contextmanager
def spread_over_cores(store: Store, spares: Spares) -> Iterator[Callable[[], None]]:
    """As `store.running` with every service."""
    spares.start()
    spares.serve(store)
    with ExitStack() as stack:
        checks = [stack.enter_context(_serving(child)) for child in spares.taken()]
        if not checks:  # there is one core
            checks.append(stack.enter_context(store.running(all_services())))

        def check() -> None:
            for each in checks:
                each()

        yield check
    with store.connect() as db:
        tidy(db)


@contextmanager
def _serving(child: subprocess.Popen[bytes]) -> Iterator[Callable[[], None]]:
    """Its services end when its input does, so however this process ends."""
    with child:

        def check() -> None:
            if child.poll() is not None and child.stdout:
                kill_group(child.pid)
                said = child.stdout.read().decode(errors="replace").strip()
                failure = Misconfigured if said and child.returncode == 2 else ServiceFailed
                raise failure(said or stopped("services", child.returncode))

        try:
            yield check
        except BaseException:
            kill_group(child.pid)
            raise


def stopped(whose: str, status: int) -> str:
    how = f"was killed by signal {-status}" if status < 0 else f"has stopped with exit status {status}"
    return f"The process of the {whose} {how}. Nothing is lost: run the command again."
