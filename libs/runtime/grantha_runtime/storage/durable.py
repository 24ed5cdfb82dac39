"""Local files that outlive a power cut: a file's bytes and its name are each synced to the disk."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from uuid import uuid4


def write_durably(path: Path, data: bytes) -> None:
    """Write a draft and rename it, so that `path` always holds a whole file, also while it is replaced."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _sync_names(path.parent, path.parent.stat().st_ino)
    draft = path.with_name(f"{path.name}.{uuid4().hex}.new")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    sync(path.parent)


def sync(path: Path) -> None:
    """Of a file, this syncs its bytes. Of a folder, it syncs the names in it."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@lru_cache(maxsize=4096)
def _sync_names(folder: Path, _inode: int) -> None:
    """Sync the folders above this one, once. Another process may have made them and not yet synced them.

    The inode is only part of the cache's key, so that a folder that is made anew is synced again.
    """
    parent = folder.parent
    if parent != folder and os.access(parent, os.W_OK):
        with suppress(PermissionError):  # a folder that can't be listed can't be opened
            sync(parent)
        _sync_names(parent, parent.stat().st_ino)
