"""What an earlier release stored opens whole. `released/N` is a backup, and `N.jsonl.gz` its export."""

import gzip
import hashlib
import json
from pathlib import Path

import pytest

from contracts.tests.test_contracts import holds
from tests.support.command import ROOT, Grantha

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("backup", sorted(RELEASED.glob("*/")), ids=lambda path: path.name)
def test_a_released_backup_gives_the_catalogue_that_it_held(backup, settings):
    grantha = Grantha(settings)
    grantha("log", "import", backup)
    held = gzip.decompress(backup.with_suffix(".jsonl.gz").read_bytes()).splitlines()
    assert held and holds(grantha.export("--all"), [*map(json.loads, held)])
    grantha("blobs", "verify")


def test_no_released_migration_is_edited():
    for checksum, name in map(str.split, (RELEASED / "migrations.sha256").read_text().splitlines()):
        assert hashlib.sha256((ROOT / name).read_bytes()).hexdigest() == checksum, f"add a migration: {name}"
