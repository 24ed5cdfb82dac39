"""What a failure says to the user, and its exit code."""

import psycopg
from pydantic import ValidationError

from grantha_carnatic._naming import BadName
from grantha_catalogue._queries.batches import WrongBatchState
from grantha_catalogue._queries.catalogue import NotFound
from grantha_catalogue._requests.rules import WrongRules
from grantha_catalogue._requests.sampling import WrongSampleState
from grantha_runtime._blobs import BlobDamaged
from grantha_runtime._claims import Overtaken
from grantha_runtime._errors import Misconfigured, Unavailable
from grantha_runtime._history import UnreadableEvent
from grantha_runtime._ledger import EventTooLarge
from grantha_runtime._settings import Settings
from grantha_runtime._settle import Stalled
from grantha_runtime._space import check_space
from grantha_runtime._store import ServiceFailed


def explained(error: Exception) -> tuple[int, str] | None:
    """None for one that no user can mend, which keeps its traceback."""
    match error:
        case Stalled() | ServiceFailed() | UnreadableEvent() | BlobDamaged():
            return 1, str(error)
        case (
            Misconfigured()
            | NotFound()
            | BadName()
            | WrongBatchState()
            | WrongSampleState()
            | WrongRules()
            | Overtaken()
            | EventTooLarge()
        ):
            return 2, str(error)
        case Unavailable():
            return 2, _unless_out_of_space(f"Can't reach {error}")
        case psycopg.OperationalError():
            advice = f"Can't use the database; check GRANTHA_DATABASE_URL and its server: {error}"
            return 2, _unless_out_of_space(advice)
        case ValidationError():
            return 2, "\n".join(_faults(error))
        case OSError():
            return 2, f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return None


def _unless_out_of_space(message: str) -> str:
    try:
        check_space(Settings().home)
    except Misconfigured as cause:
        return str(cause)
    return message


def _faults(error: ValidationError) -> list[str]:
    is_setting = error.title.endswith("Settings")
    return [
        ": ".join(filter(None, [f"GRANTHA_{place.upper()}" if is_setting and place else place, fault["msg"]]))
        for fault in error.errors()
        for place in [".".join(map(str, fault["loc"]))]
    ]
