"""What is accepted together with others is published as that, and a known doubt is left for a person."""

import json
from itertools import islice
from uuid import uuid4

import pytest

from grantha_application.services import all_services, service_class
from grantha_contracts.envelope import new_event
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.topics import SUBMITTER
from grantha_runtime.delivery import ledger
from grantha_runtime.operations.rebuild import rebuild
from grantha_runtime.operations.rebuild_all import rebuild_all
from tests.support.builders import signature
from tests.support.command import Grantha
from tests.support.desk import open_desk
from tests.support.invented import works, write_book

LOT = "lyrics.example"


def upload_a_book(desk, tmp_path, size=4):
    return desk.upload(LOT, book_pdf=write_book(tmp_path / "book.pdf", islice(works(3), size)).read_bytes())


def waiting(desk):
    return [{"id": each["id"], "seenVersion": each["version"]} for each in desk.read("reviews")["items"]]


def assurances(desk):
    return {each["id"]: each["assurance"] for each in desk.read(f"{desk.url}/v1/krithis")["items"]}


def last_on_the_topic(store):
    events = (json.loads(each.value)["data"] for each in store.log.read(["canon"]))
    return {each["krithiId"]: each["assurance"] for each in sorted(events, key=lambda each: each["revision"])}


def by_the_queue(desk, batch):
    desk.do("reviews/bulk", action="accept", krithis=waiting(desk), confirmLow=True)


def by_the_batch(desk, batch):
    Grantha(desk.store.settings)("batch", "approve", batch, "--include-low")
    desk.settle()


def by_name(desk, batch):
    Grantha(desk.store.settings)("review", "accept", *(each["id"] for each in waiting(desk)), code=(0, 1))
    desk.settle()


each_way = pytest.mark.parametrize("accept_all", [by_the_queue, by_the_batch, by_name])


@each_way
def test_no_one_is_said_to_have_read_it_and_known_doubts_are_left(desk, tmp_path, accept_all):
    batch = upload_a_book(desk, tmp_path, 6)
    (read, wrong, *others) = [each["id"] for each in waiting(desk)]
    sample = desk.do("samples", lot=LOT, seed=1)["correlationId"]
    desk.do(f"samples/{sample}/verdicts", krithiId=wrong, isRight=False, reason="a line is lost")
    desk.do(f"krithis/{read}/decisions", action="accept", seenVersion=1)
    accept_all(desk, batch)
    assert assurances(desk) == last_on_the_topic(desk.store) == {read: "read"} | dict.fromkeys(others, "bulk")
    assert [each["id"] for each in waiting(desk)] == [wrong]
    assert "together with others" in desk.get(f"{desk.url}/songs/{others[0]}").text
    assert desk.read(f"{desk.url}/v1/krithis", assurance="bulk")["total"] == len(others)


def test_an_edit_does_not_make_it_read_but_accepting_it_alone_does(desk, tmp_path):
    by_the_queue(desk, upload_a_book(desk, tmp_path))
    edited = min(assurances(desk))
    desk.do(f"krithis/{edited}/edits", field="alternateTitle", value="Another", seenVersion=2)
    assert assurances(desk)[edited] == "bulk"
    assert "I have read it" in desk.get(f"{desk.url}/review/{edited}").text
    desk.do(f"krithis/{edited}/decisions", action="accept", seenVersion=3)
    assert assurances(desk)[edited] == "read"


def test_neither_half_of_an_open_duplicate_is_accepted_in_bulk(desk):
    work = next(works(3))
    for name, composer in (("one", "Muthuswami Dikshitar"), ("other", "Tyagaraja")):
        text = "\n".join([work.title, f"Composer: {composer}", *work.lines[1:]])
        desk.upload(f"{name}.example", song_txt=text.encode())
    assert desk.read("duplicates")["total"] == 1
    receipt = desk.do("reviews/bulk", action="accept", krithis=waiting(desk), confirmLow=True)
    assert [*receipt["refused"].values()] == 2 * [
        ["it has a possible duplicate, so it is decided on its own"]
    ]
    assert assurances(desk) == {}


def as_stored_before(desk, chosen):
    """Decisions with neither `isBulk` nor a sequence, under one correlation id."""
    request, signed = str(uuid4()), signature()
    decisions = (
        DecisionSubmitted(
            krithi_id=each["id"], action="accept", seen_version=each["seenVersion"], signature=signed
        )
        for each in chosen
    )
    with desk.store.connect() as db, db.transaction():
        ledger.send(db, SUBMITTER, [new_event(each, request) for each in decisions], 2**20, desk.store.log)
    desk.store.send_staged()
    desk.settle()


def test_stored_records_are_corrected_from_the_log(either_store, tmp_path):
    with open_desk(either_store) as desk:
        upload_a_book(desk, tmp_path)
        (read, edited, *others) = chosen = waiting(desk)
        as_stored_before(desk, [read])
        as_stored_before(desk, chosen)  # it refuses the one that is accepted already
        truly = dict.fromkeys((each["id"] for each in chosen), "bulk") | {read["id"]: "read"}
        assert assurances(desk) == truly
        desk.do(
            f"krithis/{edited['id']}/edits",
            field="alternateTitle",
            value="Another",
            seenVersion=desk.read(f"krithis/{edited['id']}")["standingVersion"],
        )
        rebuild(either_store, service_class("projector"))
        assert assurances(desk) == truly
        assert desk.read(f"{desk.url}/v1/krithis/{others[0]['id']}/revisions/1")["assurance"] == "bulk"
        assert desk.read("krithis", assurance="bulk")["total"] == 3
    with either_store.services_stopped():
        rebuild_all(either_store, all_services())
    with open_desk(either_store) as desk:
        assert assurances(desk) == truly
        either_store.submit([ReplayRequested(service="curator", signature=signature())])
        desk.settle()
        assert last_on_the_topic(either_store) == assurances(desk) == truly
