"""The first release, from this repository's history, on today's libraries."""

import io
import os
import subprocess
import sys
import tarfile

from tests.support.command import ROOT

RELEASE = "f3ca7d1"


def released_path(folder):
    """A PYTHONPATH under which `grantha` is the release. None if this clone lacks it."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    subprocess.run([sys.executable, "-m", "compileall", "-q", "-x", "/tests/", folder], check=True)
    return os.pathsep.join({str(each.parent.parent) for each in folder.rglob("grantha_*/__init__.py")})
