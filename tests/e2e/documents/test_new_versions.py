"""A document that changes. An id stays with its work, and a song that a new version lacks is kept."""

from grantha_extractor.service import ExtractorService
from grantha_runtime.storage.blobs import blob_of
from tests.support.command import Grantha
from tests.support.invented import Work, write_book
from tests.support.library import SOURCE, A, B, C, D, Library, corrected, text, titles
from tests.support.site import serving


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


def test_pages_of_a_new_version_on_which_no_song_begins_fail(library, scan):
    library.take(write_book(scan, [A]))
    library.take(write_book(scan, [B]), pages="1")
    assert library.take(scan, pages="9")[1].outcome == "failed"
    library.replay()
    assert library.songs().keys() == titles(A, B)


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
