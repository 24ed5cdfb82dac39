"""A spare process: it loads the services that it is named for, and runs them on the store that it is sent."""

import gc
import os
import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from threading import Event as Flag, Thread
from typing import NoReturn

from grantha_application.processes import stopped
from grantha_application.services import service_class
from grantha_application.spares import CAN_FORK, FIRST
from grantha_carnatic.names.reference import reference_with
from grantha_contracts.composition import Composition
from grantha_contracts.envelope import envelope_of
from grantha_contracts.events.extraction import ExtractionCompleted, KrithiExtracted
from grantha_contracts.events.fetching import ImportRequested, SourceFetched
from grantha_contracts.events.operations import InputsHandled
from grantha_contracts.events.resolution import KrithiResolved
from grantha_contracts.events.voting import KrithiEnriched, StructureVoted
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_contracts.proposal import Proposal
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.standing import Standing
from grantha_extractor.sandbox import fork_ahead
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import join_store
from grantha_runtime.telemetry.logs import configure_logging
from grantha_runtime.telemetry.tracing import flush_traces

_READ = (
    ExtractionRecord,
    ImportRequested,
    SourceFetched,
    ExtractionCompleted,
    KrithiExtracted,
    InputsHandled,
)
_DECIDED = (Composition, Proposal, Standing, KrithiResolved, StructureVoted, KrithiEnriched)
"""The parts come first, so that the events that hold them reuse their schemas."""
_SECONDS_TO_STOP = 3


def _load(names: Sequence[str], models: Sequence[type[Model]]) -> None:
    """Before the fork, so that it is done once for all."""
    import_module("grantha_runtime.delivery.loop")
    for name in names:
        service_class(name)
    reference_with()
    for model in models:
        (envelope_of(model.TYPE) if issubclass(model, Payload) else model).model_rebuild()
    gc.freeze()


def _leave(status: int) -> NoReturn:
    """The command waits for this, so the interpreter is not taken apart."""
    flush_traces()
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)


def _forked(name: str, settings: Settings) -> int:
    if not (pid := os.fork()):
        if name == "extractor":
            fork_ahead()
        _leave(_serve(name, settings))
    return pid


def _fork_for_each(names: Sequence[str], settings: Settings) -> int:
    """Gives the status of the first child that fails, or 0 at their end."""
    children = {_forked(name, settings): name for name in names if name in FIRST}
    _load(names, _DECIDED)  # while the first documents are read
    children |= {_forked(name, settings): name for name in names if name not in FIRST}
    for _ in names:
        pid, ending = os.wait()
        status = os.waitstatus_to_exitcode(ending)
        if status < 0:  # one that is killed can't say so itself
            print(stopped(children[pid], status))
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
        with join_store(settings) as store, store.running([service_class(name)], stop) as check:
            stop.wait()
        check()
    except Exception as error:
        from grantha_cli.failures import explained

        status, message = explained(error) or (1, str(error))
        print(message)
        return status
    return 0


def wait_and_serve(names: Sequence[str]) -> NoReturn:
    _load([name for name in names if name in FIRST or not CAN_FORK], _READ)
    if CAN_FORK:  # or each reader loads PyMuPDF for itself
        import_module("grantha_extractor.notation.reader")
    try:
        given = pickle.load(sys.stdin.buffer)
    except EOFError:  # the command has ended already
        sys.exit(1)
    _leave(_fork_for_each(names, given) if CAN_FORK else _serve(names[0], given))
