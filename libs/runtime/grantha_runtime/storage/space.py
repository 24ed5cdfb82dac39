"""A full disk, which PostgreSQL and the blob store report in many ways, or by ending."""

import shutil
from pathlib import Path

from grantha_runtime.errors import Misconfigured

_LEAST = 20 * 2**20  # a segment of the write-ahead log, and a little more


def check_space(folder: Path) -> None:
    if folder.exists() and shutil.disk_usage(folder).free < _LEAST:
        raise Misconfigured(
            f"There is no space left on the disk of {folder}. Nothing is lost: free some, and try again."
        )
