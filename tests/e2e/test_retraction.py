"""Taking documents back, moving them, and erasing them."""

import gzip
import json
import subprocess
from itertools import islice
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from grantha_contracts.envelope import parse_event
from grantha_contracts.events.batches import BatchCancelled, BatchPaused
from grantha_runtime.operations.backup import snapshot
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.browsing import press, sign_in
from tests.support.builders import signature
from tests.support.command import Grantha
from tests.support.desk import open_desk
from tests.support.invented import works
from tests.support.pipeline import Pipeline
from tests.support.runbook import follow
from tests.support.site import serving

OWN, SHARED, OTHER = islice(works(18), 3)
ONLY_THEIRS = "jhillI mukhO lOla jihvE kadamba vana nilayE"


def text(work, *more):
    return "\n".join([work.title, *work.lines, *more])


def states(desk):
    return {each["title"]: each["state"] for each in desk.read("krithis")["items"]}


def test_a_file_under_the_wrong_source_is_retracted_restored_and_moved(settings, tmp_path):
    grantha, path = Grantha(settings), tmp_path / "song.txt"
    path.write_text(text(OWN))
    batch = grantha("import", "--source", "guruguha.org", path).stdout.split()[1].rstrip(":")
    (published,) = grantha.export()
    predicted = json.loads(grantha("retract", "--batch", batch, "--dry-run", "--json").stdout)
    assert [each["kind"] for each in predicted["canon"]] == ["withdrawn"] and grantha.export() == [published]
    assert "--reason" in grantha("retract", "--batch", batch, code=2).stderr
    assert json.loads(grantha("retract", "--batch", batch, "--reason", "wrong", "--json").stdout) == predicted
    assert "it is retracted" in grantha("import", "--source", "guruguha.org", path).stderr
    assert grantha.export("--all") == [] and "song.txt" in grantha("retract").stdout

    grantha("retract", "--document", path, "--undo", "--reason", "right after all")
    assert [(each["id"], each["revision"]) for each in grantha.export()] == [(published["id"], 3)]
    grantha("retract", "--document", path, "--move-to", "blog.example", "--reason", "a blog's")
    (moved,) = grantha.export("--all")
    assert (moved["id"], moved["state"], moved["witnesses"][0]["sourceTier"]) == (
        published["id"],
        "in_review",
        5,
    )


def test_a_retraction_passes_a_paused_import_and_its_undoing_says_that_it_waits(store):
    pipeline, grantha, batch = Pipeline(store), Grantha(store.settings), str(uuid4())
    pipeline.import_samples("guruguha.org")
    (fetched,) = (parse_event(each).data for each in pipeline.logged("documents"))
    for payload in (BatchPaused(batch_id=batch, signature=signature()), fetched.but(version=2)):
        pipeline.deployed.carry_out([payload], correlation_id=batch)
    retract = ("retract", "--source", "guruguha.org", "--reason", "They asked")
    assert "In the canon: 0 published, 0 changed, 2 withdrawn." in grantha(*retract).stderr
    assert "1 left: its document waits until a paused import" in grantha(*retract, "--undo").stderr
    assert grantha.export() == []
    pipeline.deployed.carry_out([BatchCancelled(batch_id=batch, signature=signature())], correlation_id=batch)
    assert len(grantha.export()) == 2


def test_what_a_person_accepted_loses_the_text_at_once_and_gets_it_back(tab, desk):
    desk.upload("theirs.example", own_txt=text(OWN), shared_txt=text(SHARED, ONLY_THEIRS))
    desk.upload("other.example", shared_txt=text(SHARED))
    for work in (OWN, SHARED):
        desk.decide(work.title, action="accept")
    before = desk.read(f"{desk.url}/v1/krithis")["items"]

    sign_in(tab, desk, then="/retractions?source=theirs.example")
    tab.get_by_label("Why").fill("They asked")
    press(tab, "Retract or move", sure=True)
    (left,) = desk.read(f"{desk.url}/v1/krithis")["items"]
    assert left["composition"]["title"] == SHARED.title and ONLY_THEIRS not in json.dumps(left)
    for _ in range(2):
        press(tab, "Restore", tab.locator("#documents"))
    expect(tab.get_by_role("button", name="Restore")).to_have_count(0)
    after = desk.read(f"{desk.url}/v1/krithis")["items"]
    assert [(e["composition"], e["assurance"]) for e in after] == [(e["composition"], "read") for e in before]


def test_a_retraction_publishes_nothing_that_a_person_withdrew_or_never_saw(desk):
    in_another_tala = text(OTHER).replace("Tala: Adi", "Tala: Sankirna Jhampa")
    desk.upload("guruguha.org", first_txt=text(SHARED))
    desk.decide(SHARED.title, action="withdraw")
    desk.upload("guruguha.org", second_txt=text(SHARED, ONLY_THEIRS))
    desk.upload("karnatik.com", other_txt=text(OTHER))
    desk.upload("other.example", other_txt=in_another_tala)
    desk.decide(OTHER.title, action="accept")
    urls = {
        each["sourceUrl"]
        for w in (SHARED, OTHER)
        for each in desk.krithi(w.title)["composition"]["witnesses"]
    }
    desk.do("retractions", documents=[each for each in urls if each.endswith("first.txt")], reason="wrong")
    desk.do("retractions", source="karnatik.com", reason="wrong")
    assert states(desk) == {SHARED.title: "in_review", OTHER.title: "in_review"}


def test_a_move_reaches_what_is_accepted_and_what_is_retracted(settings, tmp_path):
    grantha, paths = Grantha(settings), [tmp_path / "own.txt", tmp_path / "other.txt"]
    for path, work in zip(paths, (OWN, OTHER), strict=True):
        path.write_text(text(work))
    grantha("import", "--source", "blog.example", paths[0])
    grantha("review", "accept", OWN.title)
    batch = grantha("import", "--source", "blog.example", *paths).stdout.split()[1].rstrip(":")
    assert "1 document retracted" in grantha("retract", "--batch", batch, "--reason", "wrong").stderr
    grantha("retract", "--source", "blog.example", "--move-to", "theirs.example", "--reason", "theirs")
    assert [each["witnesses"][0]["sourceName"] for each in grantha.export()] == ["theirs.example"]
    grantha("retract", "--source", "theirs.example", "--reason", "asked")
    assert " 0 blobs" in grantha("log", "export", tmp_path / "b", "--erase-source", "theirs.example").stdout
    (tmp_path / "new.txt").write_text(text(SHARED))
    assert "was retracted" in grantha("import", "--source", "theirs.example", tmp_path / "new.txt").stderr


def test_a_reharvest_leaves_a_retracted_page_alone(store, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0.01")
    with serving({"/a.txt": text(OWN), "/b.txt": text(OTHER)}) as site, open_desk(store) as desk:
        desk.do("imports", urls=[f"{site.url}/a.txt", f"{site.url}/b.txt"], source="songs.example")
        desk.do("retractions", documents=[f"{site.url}/a.txt"], reason="why")
        desk.do("reharvests", names=["songs.example"])
        assert (site.paths.count("/a.txt"), site.paths.count("/b.txt")) == (1, 2)
        assert states(desk).keys() == {OTHER.title}


@pytest.mark.parametrize("kind", ["settings", "kafka_settings"])
def test_after_an_erasure_no_line_of_that_source_is_anywhere(kind, request, store, new_database, tmp_path):
    with open_desk(store) as desk:
        desk.upload("karnatik.com", own_txt=text(OWN), shared_txt=text(SHARED, ONLY_THEIRS, "Download audio"))
        desk.upload("other.example", shared_txt=text(SHARED), other_txt=text(OTHER))
        for work in (OWN, SHARED, OTHER):
            desk.decide(work.title, action="accept")
            desk.decide(work.title, action="accept-enrichment")
        desk.decide(
            OWN.title, "edits", field="text", sectionOrder=1, value="\n".join(OWN.lines[4:6]) + " sadA"
        )
        desk.decide(SHARED.title, "edits", field="alternateTitle", value="kept")
        last = desk.krithi(SHARED.title)["composition"]["lyricVariants"][0]["sections"][-1]
        assert ONLY_THEIRS in last["text"]
        mended = last["text"].replace(SHARED.lines[-1], f"{SHARED.lines[-1]} sadA")
        desk.decide(SHARED.title, "edits", field="text", sectionOrder=last["sectionOrder"], value=mended)
        desk.do("quality/audits")
        generated = desk.krithi(OWN.title)["composition"]["lyricVariants"][-1]["sections"][-1]["text"]
    secrets = [ONLY_THEIRS, *OWN.lines[4:6], *OWN.lines[-3:], *generated.split("\n")]
    old = Grantha(store.settings)
    assert (
        "Retract them first"
        in old("log", "export", tmp_path / "x", "--erase-source", "karnatik.com", code=2).stderr
    )

    own = {"home": tmp_path / "new", "database_url": Settings(database_url=new_database()).database_url}
    new = Grantha(request.getfixturevalue(kind).model_copy(update=own))
    retract, export, restore, *rest = follow("A takedown", tmp_path, {"SOURCE": "karnatik.com"})
    old(*retract)
    expected = old.export()
    old(*export)
    for command in (restore, *rest, ["log", "export", tmp_path / "again"]):
        new(*command)
    assert new.export() == expected and len(expected) == 2 and "sadA" in json.dumps(expected)

    with open_store(new.settings) as restored:
        dump = subprocess.run(["pg_dump", restored.database_url], capture_output=True, check=True).stdout
        held = [dump, *(message.value for message in snapshot(restored.log))]
    for folder in (tmp_path / "again", tmp_path / "new"):
        files = (path for path in folder.rglob("*") if path.is_file())
        held += [gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files]
    everything = b"\n".join(held)

    def is_held(line):
        return any(each in everything for each in (line.encode(), line.encode().hex().encode()))

    assert [*filter(is_held, secrets)] == [] and is_held(OTHER.lines[-1])


def test_an_erasure_refuses_while_an_edit_repeats_their_line(store, tmp_path):
    with open_desk(store) as desk:
        desk.upload("theirs.example", shared_txt=text(SHARED, ONLY_THEIRS))
        desk.upload("other.example", shared_txt=text(SHARED))
        desk.do("retractions", source="theirs.example", reason="asked")
        desk.decide(SHARED.title, "edits", field="text", sectionOrder=1, value=ONLY_THEIRS)
    erase = "log", "export", tmp_path / "backup", "--erase-source", "theirs.example"
    assert "Revert that edit" in Grantha(store.settings)(*erase, code=2).stderr
