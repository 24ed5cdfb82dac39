"""From the first release to this one, a service at a time, while an import goes on."""

import re
import subprocess
from itertools import islice

import pytest

from grantha_contracts.topics import SERVICES
from grantha_runtime._settle import wait_until_settled
from grantha_runtime._store import open_store
from tests.support.command import ROOT, Grantha
from tests.support.invented import works, write_page
from tests.support.released import released_path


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
