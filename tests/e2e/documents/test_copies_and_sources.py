"""The same bytes are one document, and a document has one source."""

import shutil

from grantha_application.requests.imports import Intake
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.ids import document_id
from grantha_runtime.storage.blobs import blob_of
from tests.support.builders import signature
from tests.support.invented import write_book
from tests.support.library import SONGS, SOURCE, A, B, C, E, F, corrected, text, titles
from tests.support.site import serving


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
