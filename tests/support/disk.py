"""A small disk of our own, to fill."""

import shutil
import subprocess
from contextlib import contextmanager, suppress


@contextmanager
def small_disk(folder, megabytes):
    """Gives whether `folder` is one now. Mounting it needs root on Linux."""
    folder.mkdir(parents=True, exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    is_mounted = not subprocess.run(mount, capture_output=True).returncode
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder, but_for=0):
    ballast = folder / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while shutil.disk_usage(folder).free > but_for:
            file.write(bytes(2**20))
    try:
        yield
    finally:
        ballast.unlink()
