"""A site that misbehaves, harvested whole. WHOLE_SITE=1 serves the corpus's karnatik.com pages."""

import csv
import html
import json
import os
import re
import subprocess
import time
from itertools import islice

import pytest

from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support import invented
from tests.support.command import Grantha
from tests.support.site import STALL, Reply, redirect, serving

INTERVAL = 0.03
BRISK = {
    "GRANTHA_ALLOW_HOSTS": "127.0.0.1",
    "GRANTHA_HOST_INTERVAL_SECONDS": str(INTERVAL),
    "GRANTHA_FETCH_BACKOFF_SECONDS": "0.05",
    "GRANTHA_FETCH_SILENCE_SECONDS": "2",
}
DEAD, BARRED = ["/c90001.shtml", "/c90002.shtml"], "/private/c90003.shtml"


@pytest.fixture
def pages(request, tmp_path):
    if os.environ.get("WHOLE_SITE"):
        files = sorted((request.getfixturevalue("corpus") / "karnatik").iterdir())
    else:
        works = enumerate(islice(invented.works(), 24))
        files = [invented.write_page(tmp_path / f"c{n}.shtml", work) for n, work in works]
    return {f"/{path.name}": path.read_bytes() for path in files}


def misbehaving(pages):
    def title(page):
        return re.search("<title>(?:Carnatic Songs - )?([^<]*)", page.decode(errors="replace"))[1]

    names = {path: title(page) for path, page in pages.items()} | dict.fromkeys([*DEAD, BARRED], "lost")
    options = (
        f'<OPTION VALUE="{path[1:]}">{html.escape(name.replace(" - ", " "))}' for path, name in names.items()
    )
    site = {"/robots.txt": "User-agent: *\nDisallow: /private/", "/index": f"<SELECT>{''.join(options)}"}
    for number, (path, page) in enumerate(pages.items()):
        faults = {1: [Reply(429, headers={"Retry-After": "1"})], 3: [500, 503], 5: [STALL]}.get(
            number % 200, []
        )
        site |= (
            {path: redirect(f"/moved{path}"), f"/moved{path}": page}
            if number % 10 == 7
            else {path: [*faults, page]}
        )
    return site


def harvest(site, *options):
    return "harvest", f"{site.url}/index", "--source", "karnatik.com", *options


def report(grantha, batch):
    return json.loads(grantha("batch", "report", batch, "--format", "json").stdout)


def await_requests(site, count):
    wanted, deadline = len(site.log) + count, time.monotonic() + 120
    while len(site.log) < wanted:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.timeout(1200)
def test_a_harvest_is_polite_and_whole_and_ends_the_same_however_it_is_interrupted(
    pages, kafka_settings, new_database, tmp_path
):
    grantha = Grantha(kafka_settings, **BRISK)
    with serving(misbehaving(pages)) as site, grantha.services(), grantha.services(["fetcher"]):
        batch = re.search(r"Batch (\w+)", grantha(*harvest(site), code=1).stdout)[1]
    assert (site.paths[0], site.paths.count("/robots.txt"), site.paths.count(BARRED)) == ("/robots.txt", 1, 0)
    assert min(site.gaps) >= INTERVAL
    assert site.gaps[site.paths.index(list(pages)[1])] >= 1
    rows = list(csv.DictReader(grantha("batch", "report", batch).stdout.splitlines()))
    failed = {row["url"].removeprefix(site.url): row["status"] for row in rows if row["outcome"] != "read"}
    assert (len(rows), failed) == (len(pages) + 3, dict.fromkeys(DEAD, "404") | {BARRED: ""})

    again = Grantha(Settings(home=tmp_path / "again", database_url=new_database()), **BRISK)
    gate = []
    with serving(misbehaving(pages) | {list(pages)[2]: lambda: gate[0] if gate else STALL}) as site:
        batch = again(*harvest(site, "--no-wait")).stdout.strip()
        with again.start("batch", "wait", batch, stdout=subprocess.DEVNULL) as waiting:
            await_requests(site, 1)
            waiting.kill()
        assert "is paused" in again("batch", "pause", batch).stdout
        gate.append(pages[list(pages)[2]])
        asked = len(site.log)
        assert "is paused" in again("batch", "wait", batch).stdout
        assert len(site.log) == asked
        with again.start("batch", "resume", batch, stdout=subprocess.DEVNULL) as resumed:
            await_requests(site, 8)
            resumed.kill()
        again("batch", "wait", batch, code=1)
        counts = report(again, batch)["counts"]
        assert {name: count for name, count in counts.items() if count} == {"read": len(pages), "failed": 3}
        for _ in range(2):
            assert f"{len(pages)} unchanged" in again(*harvest(site), code=1).stdout
    assert again.digest() == grantha.digest()


def test_a_reharvest_opens_one_review_for_one_changed_page_and_keeps_a_vanished_ones_evidence(
    pages, settings
):
    pages = dict(islice(pages.items(), 4))
    grantha = Grantha(settings, **BRISK)
    changed, vanished, mended, _ = pages
    with serving(misbehaving(pages) | pages | {mended: 403}) as site:
        batch = re.search(r"Batch (\w+)", grantha(*harvest(site), code=1).stdout)[1]
        site.pages[mended] = pages[mended]
        assert "4 documents read, 3 failed" in grantha("batch", "retry", batch, code=1).stdout
        assert "still wait for review" in grantha("batch", "finalize", batch, code=2).stderr
        assert "Left 4 krithis in review: the vote is LOW" in grantha("batch", "approve", batch).stderr
        grantha("batch", "approve", batch, "--include-low")
        assert "is finalized" in grantha("batch", "finalize", batch).stdout
        assert len(list(csv.DictReader(grantha("gaps", "karnatik.com", "--csv").stdout.splitlines()))) == 3
        assert "Nothing is due" in grantha("reharvest", "--due").stderr
        published = grantha.export()

        lines = re.search(rb"(?is)caraNam.*?<br>\s*(\w+)", pages[changed])
        site.pages[changed] = (
            pages[changed][: lines.start(1)] + b"jhillimukha" + pages[changed][lines.end(1) :]
        )
        site.pages[vanished] = 404
        assert "1 changed, 2 unchanged, 1 vanished" in grantha("reharvest", "karnatik.com", code=1).stdout

    (review,) = [krithi["review"] for krithi in grantha.export("--all") if krithi["review"]]
    assert ["jhillimukha" in each["after"] for each in review["differences"]] == [True]
    assert grantha.export() == published


def test_a_cancelled_batch_ends_with_counts_that_add_up(pages, settings):
    grantha = Grantha(settings, **BRISK)
    with serving(misbehaving(pages) | {list(pages)[2]: STALL}) as site:
        batch = grantha(*harvest(site, "--no-wait")).stdout.strip()
        with grantha.start("batch", "wait", batch, stdout=subprocess.DEVNULL) as waiting:
            await_requests(site, 6)
            grantha("batch", "cancel", batch)
            waiting.wait(60)
    ended = report(grantha, batch)
    assert (ended["state"], ended["total"]) == ("cancelled", len(pages) + 3)
    assert ended["counts"]["read"] + ended["counts"]["cancelled"] == ended["total"] == len(ended["items"])
    assert "it is cancelled" in grantha("batch", "resume", batch, code=2).stderr


def test_prune_removes_only_old_blobs_that_no_event_cites_and_verify_finds_damage(settings, tmp_path):
    grantha = Grantha(settings)
    grantha("import", invented.write_page(tmp_path / "a.html", next(invented.works())))
    (cited,) = settings.home.glob("blobs/*/*/*")
    with open_store(settings) as store:
        old, new = (store.blobs.put(data).checksum for data in (b"old", b"new"))
    for path in (cited, *settings.home.rglob(old)):
        os.utime(path, (time.time() - 31 * 86400,) * 2)
    assert "Removed 1 blob" in grantha("blobs", "prune").stdout
    assert {path.name for path in settings.home.glob("blobs/*/*/*")} == {cited.name, new}
    grantha("blobs", "verify")
    cited.write_bytes(b"rot")
    assert cited.name in grantha("blobs", "verify", code=1).stderr
