"""From the first release to this one, a service at a time, while an import goes on."""

import re
import subprocess
import sys
from itertools import islice

import pytest

from grantha_catalogue._queries.catalogue import Catalogue
from grantha_catalogue._queries.listing import listed, tally
from grantha_catalogue._queries.search import search
from grantha_cli._deployment import deployment
from grantha_contracts.topics import SERVICES
from grantha_runtime._database import scalar
from grantha_runtime._settle import wait_until_settled
from grantha_runtime._store import open_store
from tests.support.command import ROOT, Grantha
from tests.support.invented import works, write_page
from tests.support.released import released_path

_OVERTAKEN = """
import os, subprocess, sys
from grantha_catalogue import listing, search
from grantha_catalogue.catalogue import Catalogue
from grantha_projector import cards
from grantha_runtime.settings import Settings
from grantha_runtime.store import open_store

with open_store(Settings()) as store, store.connect("projector") as db:
    def listed():
        return len(listing.listed(Catalogue(db), ["source:guruguha.org"]).items)
    before = listed()
    del os.environ["PYTHONPATH"]
    subprocess.run([sys.executable, "-m", "grantha_cli", "status"], check=True, capture_output=True)
    search.search(Catalogue(db), "any words at all")
    after = listed()
    with db.transaction():
        cards.refresh(db, [each for (each,) in db.execute("SELECT id FROM cards").fetchall()])
    print(before, after, listed())
"""


def test_the_first_release_goes_on_filing_and_listing_cards_after_the_tables_are_migrated(settings, tmp_path):
    if not (release := released_path(tmp_path / "old")):
        pytest.skip("this clone lacks the release")
    old = Grantha(settings, PYTHONPATH=release)
    pages = [write_page(tmp_path / f"{n}.html", work) for n, work in enumerate(islice(works(), 3))]
    old("import", "--source", "guruguha.org", *pages)
    program = [sys.executable, "-c", _OVERTAKEN]
    ran = subprocess.run(program, env=old.environment, cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout.split() == ["3"] * 3, ran.stderr
    with open_store(settings) as store, store.connect("projector") as db:
        assert len(listed(Catalogue(db), ["source:guruguha.org"]).items) == 3
        assert scalar(db, "SELECT count(*) FROM stale_cards") == 3
    with deployment(settings) as deployed, deployed.catalogue() as catalogue:
        (first, *_) = listed(catalogue, []).items
        assert search(catalogue, first.title).items[0].id == first.id
        assert tally(catalogue, "source") == {"guruguha.org": 3}


def test_a_rolling_upgrade_settles_with_no_dead_letter(kafka_settings, tmp_path):
    if not (release := released_path(tmp_path / "old")):
        pytest.skip("this clone lacks the release")
    old, new = Grantha(kafka_settings, PYTHONPATH=release), Grantha(kafka_settings)
    assert "retract" not in old("--help").stdout
    order = re.search(r"in this order: ([a-z, ]+)\.", (ROOT / "docs/runbook.md").read_text())[1].split(", ")
    assert sorted(order) == sorted(SERVICES)

    pages = [write_page(tmp_path / f"{n}.html", work) for n, work in enumerate(islice(works(), 64))]
    old("migrate")
    running = {name: old.start("run", name, stderr=subprocess.DEVNULL) for name in SERVICES}
    try:
        old("import", "--source", "guruguha.org", *pages[:8])
        old("import", "--source", "guruguha.org", "--no-wait", *pages[8:15])
        for at, name in enumerate(order):
            running[name].terminate()
            assert running[name].wait(60) == 0
            running[name] = new.start("run", name, stderr=subprocess.DEVNULL)
            new("import", "--source", "guruguha.org", *["--no-wait"] * (at != 3), *pages[15 + 7 * at :][:7])
        assert [name for name, process in running.items() if process.poll() is not None] == []
        new("import", "--source", "guruguha.org", *pages[-1:])
        with open_store(kafka_settings) as store:
            wait_until_settled(store)
            with store.connect("projector") as db:  # the old desk reads this table
                unseen = db.execute("SELECT key FROM proposals EXCEPT SELECT key FROM vote_history")
                assert unseen.fetchall() == []
        assert re.search(r"backlog +none", new("status").stdout) and new("dead-letters", "list").stdout == ""
        assert len(new.export("--all")) == len(pages) and len(new.export()) > len(pages) // 2
        assert "from a later release" in old("status", code=2).stderr
    finally:
        for process in running.values():
            process.kill()
            process.wait()
