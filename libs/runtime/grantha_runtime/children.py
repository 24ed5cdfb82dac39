"""Child processes, each in a group of its own, so that it can be ended with all that it started."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any


def start_module(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """It imports from where this process does, and never from the working folder."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        process_group=0,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        **options,
    )


def kill_group(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
