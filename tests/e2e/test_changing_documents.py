"""A document that changes, grows, is copied or is erased. An id stays with its work through all of it."""

import shutil
from contextlib import nullcontext
from itertools import islice

import pytest

from grantha_application.erasure import Erasure
from grantha_application.requests import harvests
from grantha_application.requests.imports import Intake
from grantha_application.requests.moving import moves
from grantha_application.requests.retracting import retraction
from grantha_application.requests.undoing import undoing
from grantha_application.services import all_services
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.batches import Batches
from grantha_catalogue.queries.catalogue import NotFound
from grantha_contracts.envelope import new_event, parse_event
from grantha_contracts.events.fetching import FetchCancelled, ImportRequested
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.retraction import EventErased
from grantha_contracts.ids import document_id
from grantha_extractor.service import ExtractorService
from grantha_runtime.log import Message
from grantha_runtime.operations.backup import export_log, import_log
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.storage.blobs import BlobDamaged, blob_of
from grantha_runtime.store.opening import open_store
from tests.support.builders import signature
from tests.support.command import Grantha
from tests.support.invented import Work, works, write_book
from tests.support.pipeline import Pipeline
from tests.support.site import serving

SONGS = A, B, C, D, E, F = list(islice(works(28), 6))
SOURCE = "guruguha.org"


def text(work):
    return "\n".join([work.title, *work.lines])


def corrected(work):
    return Work(work.title, (*work.lines[:-1], f"{work.lines[-1]} guruguha"))


def titles(*songs):
    return {each.title for each in songs}


class Library(Pipeline):
    def submit(self, submission):
        """The batch's id and its report."""
        self.deployed.carry_out(submission.payloads, correlation_id=submission.batch_id)
        with self.deployed.catalogue() as catalogue:
            return submission.batch_id, Batches(catalogue).items(submission.batch_id)

    def take(self, what, source=SOURCE, pages=None, as_upload=False):
        with self.deployed.catalogue() as catalogue:
            intake = Intake(self.store.blobs.put, source, pages, catalogue=catalogue)
            if isinstance(what, str):
                intake.add_url(what)
            elif as_upload:
                intake.add_upload(what.name, what.read_bytes())
            else:
                intake.add_file(what.as_uri(), what.read_bytes())
        batch, (item,) = self.submit(intake.submission(signature(), "a test"))
        return batch, item

    def reharvest(self):
        with self.deployed.catalogue() as catalogue:
            submission = harvests.reharvest(catalogue, [SOURCE], signature())
        batch, (item,) = self.submit(submission)
        return batch, item

    def retract(self, batch=None, source=None, **options):
        with self.deployed.catalogue() as catalogue:
            said = retraction(catalogue, source, batch, [], signature(), **options)
        return self.deployed.carry_out(said)

    def move(self, target):
        with self.deployed.catalogue() as catalogue:
            said, _ = moves(catalogue, self.store.blobs, SOURCE, None, [], target, signature())
        return self.deployed.carry_out(said)

    def replay(self):
        self.deployed.carry_out([ReplayRequested(service="extractor", signature=signature())])

    def songs(self):
        """By title, its krithi's id and its one witness's."""
        query = """SELECT title, id, witness_id FROM krithis JOIN evidence ON krithi_id = id
                   WHERE state <> 'withdrawn'"""
        rows = self.rows(query)
        assert len(rows) == len({title for title, *_ in rows})
        return {title: ids for title, *ids in rows}

    def last_line(self, work):
        sections = self.krithi(self.songs()[work.title][0]).composition.lyric_variants[0].sections
        return sections[-1].text.split("\n")[-1]

    def is_unmoved_by_a_replay(self):
        before = self.logged("extractions")
        self.replay()
        return self.logged("extractions") == before


@pytest.fixture
def library(store, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0")
    return Library(store)


@pytest.fixture
def library_on_either_log(either_store):
    with either_store.running(all_services()) if either_store.settings.kafka_bootstrap else nullcontext():
        yield Library(either_store)


@pytest.fixture
def scan(tmp_path):
    return tmp_path / "scan.pdf"


@pytest.fixture
def restore(new_database, tmp_path, request):
    """Gives the library that a backup of this one becomes."""

    def restored(library, rewrite=lambda message: message):
        export_log(library.store, tmp_path / "backup", rewrite)
        opened = open_store(Settings(home=tmp_path / "restored", database_url=new_database()))
        store = opened.__enter__()
        request.addfinalizer(lambda: opened.__exit__(None, None, None))
        with store.services_stopped():
            import_log(store, tmp_path / "backup")
            rebuild_all(store, all_services())
        return Library(store)

    return restored


def test_songs_that_a_new_version_lacks_are_kept_and_reported(library_on_either_log, scan):
    library = library_on_either_log
    library.take(write_book(scan, [A, B, C]))
    before = library.songs()
    _, item = library.take(write_book(scan, [D]))

    after = library.songs()
    assert after.keys() == titles(A, B, C, D) and before.items() <= after.items()
    assert (item.outcome, item.witnesses, item.kept) == ("changed", 1, 3) and B.title in item.reason
    assert library.rows("SELECT kind, count(*) FROM revisions GROUP BY 1") == [("published", 4)]
    assert library.is_unmoved_by_a_replay()


def test_kept_songs_outlast_a_restore_and_are_read_again_from_their_own_version(library, scan, restore):
    class Titling(ExtractorService):
        def _read(self, *arguments, **options):
            return [each.but(title=f"{each.title}!") for each in super()._read(*arguments, **options)]

    library.take(write_book(scan, [A, B]))
    library.take(write_book(scan, [C]))
    before, restored = library.songs(), restore(library)
    assert restored.songs() == before and restored.is_unmoved_by_a_replay()
    Library(restored.store, Titling).replay()
    assert restored.songs() == {f"{title}!": ids for title, ids in before.items()}


def test_a_song_keeps_its_ids_when_it_is_corrected_and_moved(library, scan):
    library.take(write_book(scan, [A, B, C]))
    before = library.songs()
    _, item = library.take(write_book(scan, [D, corrected(C), A, B]))
    assert before.items() < library.songs().items() and (item.kept, item.reason) == (0, None)
    assert library.last_line(C).endswith("guruguha") and library.is_unmoved_by_a_replay()

    library.retract(source=SOURCE)
    library.retract(source=SOURCE, undo=True)
    assert before.items() < library.songs().items()


def test_another_song_with_the_same_title_and_opening_gets_ids_of_its_own(library, scan):
    library.take(write_book(scan, [A]))
    _, item = library.take(write_book(scan, [Work(A.title, (*A.lines[:6], *B.lines[6:]))]))
    assert item.kept == 1 and library.rows("SELECT count(DISTINCT krithi_id) FROM evidence") == [(2,)]


def test_a_fixed_reader_withdraws_what_it_no_longer_finds_in_any_version(library, scan):
    class Inventive(ExtractorService):
        def _read(self, *arguments, **options):
            (first, *rest) = super()._read(*arguments, **options)
            return [first, *rest, first.but(title="an invention", lyric_variants=(), sections=())]

    Library(library.store, Inventive).take(write_book(scan, [A, B]))
    library.take(write_book(scan, [C]))
    assert library.songs().keys() == titles(A, B, C)


def test_a_lost_blob_withdraws_nothing(library, scan):
    library.take(write_book(scan, [A, B]))
    library.store.blobs.delete(blob_of(scan.read_bytes()))
    assert library.take(write_book(scan, [C]))[1].kept == 2
    library.replay()
    assert library.songs().keys() == titles(A, B, C)


def test_each_version_can_be_retracted_alone_and_restored(library, scan):
    first, _ = library.take(write_book(scan, [A, B]))
    second, _ = library.take(write_book(scan, [C, corrected(A)]))
    everything = library.songs()
    for chosen, left in (
        ({"batch": second}, (A, B)),
        ({"batch": first}, (A, C)),
        ({"source": SOURCE, "earlier_versions": True}, (A, C)),
    ):
        library.retract(**chosen)
        assert library.songs() == {title: everything[title] for title in titles(*left)}
        assert library.last_line(A).endswith("guruguha") == (C in left) and library.is_unmoved_by_a_replay()
        library.retract(**chosen, undo=True)
        assert library.songs() == everything

    request = library.retract(second)
    assert library.take(scan)[1].outcome == "skipped" and C.title not in library.songs()
    with library.deployed.catalogue() as catalogue:
        said = undoing(catalogue, request, signature())
    library.deployed.carry_out(said)
    assert library.songs() == everything


def test_what_a_person_accepted_leaves_with_its_version_and_comes_back(library, scan):
    def published():
        return {title for (title,) in library.rows("SELECT title FROM krithis WHERE state = 'published'")}

    first, _ = library.take(write_book(scan, [A]), "blog.example")
    library.take(write_book(scan, [B]), "blog.example")
    for work in (A, B):
        library.decide(work.title, "accept")
    library.retract(first)
    assert published() == titles(B)
    library.retract(first, undo=True)
    assert published() == titles(A, B)


def test_a_reharvest_keeps_what_a_page_has_dropped_and_brings_no_retracted_version_back(library):
    with serving({"/song.txt": text(A)}) as site:
        first, _ = library.take(f"{site.url}/song.txt")
        site.pages["/song.txt"] = text(B)
        nightly, item = library.reharvest()
        assert (item.outcome, item.kept, library.songs().keys()) == ("changed", 1, titles(A, B))
        library.retract(nightly)
        library.reharvest()
        assert library.songs().keys() == titles(A)
        library.retract(nightly, undo=True)
        library.retract(first)
        assert library.songs() == {}


def test_a_later_range_of_pages_is_retracted_alone_and_no_reharvest_brings_it_back(library, scan):
    with serving({"/book.pdf": write_book(scan, SONGS).read_bytes()}) as site:
        url = f"{site.url}/book.pdf"
        first, _ = library.take(url, pages="1-2")
        later, _ = library.take(url, pages="2-5")
        repeated, _ = library.take(url, pages="1")
        library.reharvest()
        everything = library.songs()
        with pytest.raises(NotFound, match="Earlier batches"):
            library.retract(repeated)

        library.retract(later)
        library.reharvest()
        assert library.songs().keys() == titles(A, B) and library.is_unmoved_by_a_replay()
        library.take(url, pages="4")
        assert library.songs().keys() == titles(A, B, D)
        library.retract(later, undo=True)
        assert library.songs() == everything
        library.retract(first)
        assert library.songs().keys() == titles(C, D, E)


def test_pages_under_another_source_are_refused_by_every_way_in(library, scan, tmp_path):
    library.take(write_book(scan, SONGS), pages="1-2")
    sent = write_book(tmp_path / "sent.pdf", [E, F])
    library.take(sent, pages="1", as_upload=True)
    with library.deployed.catalogue() as catalogue:
        intake = Intake(library.store.blobs.put, catalogue=catalogue)
        rows = b"file,pages,source\nscan.pdf,4-5,blog.example"
        intake.add_manifest("list.csv", rows, lambda _: (scan.as_uri(), scan.read_bytes()))
    refusals = [
        library.submit(intake.submission(signature(), "a list"))[1][0],
        library.take(scan, "blog.example", "4-5")[1],
        library.take(sent, "blog.example", "2", as_upload=True)[1],
    ]
    uploaded = f"file:///uploads/{blob_of(sent.read_bytes()).checksum[:12]}/sent.pdf"
    for item, name in zip(refusals, (scan, scan, uploaded), strict=True):
        assert item.outcome == "failed"
        assert f"grantha retract --document {name} --move-to blog.example" in item.reason
    library.replay()
    assert library.rows("SELECT source_name, count(*) FROM evidence GROUP BY 1") == [(SOURCE, 3)]


def test_two_rows_of_one_manifest_cannot_give_one_file_two_sources():
    intake = Intake(blob_of)
    rows = "url,pages,source\nhttps://a.example/b.pdf,1,One.example\nhttps://a.example/b.pdf,2,two.example"
    intake.add_manifest("list.csv", rows.encode())
    assert [(each.source_name, each.pages) for each in intake.requests] == [("one.example", "1")]
    assert "a document has one source" in intake.skipped[0].reason


def test_a_request_that_no_front_has_checked_moves_no_document(library):
    with serving({"/song.txt": text(A)}) as site:
        url = f"{site.url}/song.txt"
        library.take(url)
        assert "--move-to blog.example" in library.take(url, "blog.example")[1].reason
        unchecked = Intake(blob_of, "blog.example")
        unchecked.add_url(url)
        _, (item,) = library.submit(unchecked.submission(signature()))
    library.replay()
    assert "--move-to blog.example" in item.reason
    assert library.rows("SELECT source_name FROM evidence") == [(SOURCE,)]


def test_a_file_of_no_known_source_takes_the_first_that_is_named(library, scan):
    library.take(write_book(scan, [A, B]), None, "1")
    library.take(scan, pages="2")
    assert library.rows("SELECT source_name FROM evidence") == [(SOURCE,)] * 2


def test_pages_of_a_new_version_on_which_no_song_begins_fail(library, scan):
    library.take(write_book(scan, [A]))
    library.take(write_book(scan, [B]), pages="1")
    assert library.take(scan, pages="9")[1].outcome == "failed"
    library.replay()
    assert library.songs().keys() == titles(A, B)


def test_the_same_bytes_are_one_witness_however_they_come(library, scan, tmp_path):
    upload = library.store.blobs.put(write_book(scan, [A]).read_bytes())
    as_typed = {"url": scan.as_uri(), "source_name": "WWW.Guruguha.org", "upload": upload}
    library.deployed.carry_out([ImportRequested(document_id=document_id(scan.as_uri()), **as_typed)])
    before = library.songs()

    def outcome(number, source, **options):
        return library.take(shutil.copy(scan, tmp_path / f"{number}.pdf"), source, **options)[1].outcome

    assert {outcome(*each) for each in enumerate(["Guruguha.org", "www.guruguha.org/", None])} == {
        "unchanged"
    }
    library.move("Karnatik.com")
    assert {outcome(4, "karnatik.com"), outcome(5, SOURCE), outcome(6, "", as_upload=True)} == {"unchanged"}
    assert library.songs() == before
    assert library.rows("SELECT source_name FROM source_documents") == [("karnatik.com",)]


def test_the_same_bytes_are_one_witness_on_disk_and_at_any_address(library, scan, tmp_path):
    book, other = write_book(scan, [A, B]).read_bytes(), write_book(tmp_path / "other.pdf", [C])
    with serving({"/a.pdf": book, "/b.pdf": other.read_bytes(), "/mirror.pdf": other.read_bytes()}) as site:
        library.take(scan, pages="1")
        library.take(f"{site.url}/b.pdf")
        assert library.take(other)[1].outcome == "unchanged"
        _, mirror = library.take(f"{site.url}/mirror.pdf")
        assert (mirror.outcome, mirror.reason) == ("skipped", f"a duplicate of {site.url}/b.pdf")
        assert library.take(f"{site.url}/a.pdf", pages="1")[1].outcome == "skipped"
        _, more = library.take(f"{site.url}/a.pdf", pages="2")
        assert more.outcome == "failed" and scan.name in more.reason
    assert library.songs().keys() == titles(A, C)


def test_an_old_copy_undoes_no_correction(library, scan, tmp_path):
    library.take(write_book(scan, [A]))
    old = shutil.copy(scan, tmp_path / "old.pdf")
    library.take(write_book(scan, [corrected(A)]))
    assert library.take(old)[1].outcome == "skipped" and library.last_line(A).endswith("guruguha")


def erasure_of(library):
    library.retract(source=SOURCE)
    with library.deployed.catalogue() as catalogue:
        ids = documents.ids_of_source(catalogue, SOURCE)
        ids += documents.witness_ids_ever(catalogue, ids)
    return Erasure(ids, library.store.log.read(["krithis", "votes", "reviews"]), library.store.blobs)


def assert_refused(library, item, path):
    assert item.outcome == "failed" and "erased" in item.reason and library.songs() == {}
    with pytest.raises(BlobDamaged):
        library.store.blobs.get(blob_of(path.read_bytes()))


def test_every_version_of_an_erased_file_is_refused_wherever_it_comes_from(library, scan, tmp_path, restore):
    copies = []
    for number, work in enumerate((A, B)):
        library.take(write_book(scan, [work]))
        copies.append(shutil.copy(scan, tmp_path / f"copy-{number}.pdf"))
    erased = restore(library, erasure_of(library))
    for copy in copies:
        assert_refused(erased, erased.take(copy, "other.example")[1], copy)
        assert_refused(erased, erased.take(copy, None, as_upload=True)[1], copy)
        with serving({"/book.pdf": copy.read_bytes()}) as site:
            assert_refused(erased, erased.take(f"{site.url}/book.pdf")[1], copy)


def test_a_log_that_was_erased_without_checksums_refuses_what_it_can_tell(library, scan, tmp_path, restore):
    sent = write_book(tmp_path / "sent.pdf", [B])
    library.take(write_book(scan, [A]))
    library.take(sent, as_upload=True)
    erase = erasure_of(library)

    def without_checksums(message):
        event = parse_event((message := erase(message)).value)
        if not isinstance(event.data, FetchCancelled):
            return message
        data = EventErased(event_type="grantha.source.fetched.v1", subject=event.subject)
        return Message(
            "erasures", message.key, new_event(data, event.correlationid).but(id=event.id).to_json()
        )

    erased = restore(library, without_checksums)
    for path in (scan, sent):
        assert_refused(erased, erased.take(path)[1], path)


def test_the_command_says_what_it_kept_and_how_to_withdraw_it(settings, scan):
    grantha = Grantha(settings)
    grantha("import", "--source", SOURCE, write_book(scan, [A, B]))
    said = grantha("import", "--source", SOURCE, write_book(scan, [C])).stderr
    assert "2 songs that this version lacks are kept" in said and "--earlier-versions" in said
    done = grantha("retract", "--document", scan, "--earlier-versions", "--reason", "superseded")
    assert "1 document retracted in part" in done.stderr and "(earlier versions)" in grantha("retract").stdout
    assert {each["title"] for each in grantha.export()} == titles(C)


def test_the_desk_shows_what_was_kept_and_takes_no_other_song_for_a_correction(library, desk):
    with serving({"/song.txt": [text(A), text(B)]}) as site:
        for _ in range(2):
            batch = desk.do("imports", urls=[f"{site.url}/song.txt"], source=SOURCE)["correlationId"]
    assert f"kept from an earlier version: {A.title}" in desk.get(f"{desk.url}/imports/{batch}").text
    desk.do("retractions", source=SOURCE, earlierVersions=True, reason="superseded")
    assert [each["part"] for each in desk.read("retractions")["items"]] == ["earlier versions"]

    def typed(work):
        return {
            "source": "a book",
            "citation": "p. 1",
            "title": work.title,
            "lyric": "\n".join(work.lines[3:]),
        }

    batch = desk.do("transcriptions", **typed(C))["correlationId"]
    (item,) = desk.read(f"imports/{batch}/items")["items"]
    assert "another song" in str(desk.do(f"transcriptions/{item['documentId']}", 422, **typed(D)))
