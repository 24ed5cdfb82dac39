"""Marks that are stored: they correct a document's reading for good, and can be taken back."""

import pytest

from grantha_application.proofreading import amending
from grantha_application.proofreading.amending import Describe, MarkByWords, Unmark
from grantha_application.proofreading.opening import Proofroom
from grantha_application.proofreading.teaching import forgetting, teaching
from grantha_application.requests.undoing import undoing
from grantha_catalogue.queries.batches import Batches
from grantha_catalogue.queries.catalogue import NoEffect
from grantha_catalogue.queries.deciding import marks
from grantha_contracts.events.marking import mark_id
from grantha_extractor.extractor import Extractor
from tests.e2e.documents.test_erased_files import erasure_of
from tests.support.builders import signature
from tests.support.command import Grantha
from tests.support.invented import Work, write_book
from tests.support.library import SOURCE, A, B, C, D, E, corrected, text, titles
from tests.support.site import serving

ASIDE = "Aside: "


def mark(library, document_id, *steps):
    """The decision's id."""
    steps = [MarkByWords(each, teaches=False) if isinstance(each, str) else each for each in steps]
    room = Proofroom(library.store)
    with library.deployed.catalogue() as catalogue, room.open(catalogue, document_id) as document:
        said = amending.saving(catalogue, document, amending.amended(document, steps), signature())
    return library.deployed.carry_out(said)


def undo(library, request_id):
    with library.deployed.catalogue() as catalogue:
        said = undoing(catalogue, request_id, signature())
    library.deployed.carry_out(said)


def written(path, *works):
    path.write_text("\n\n\n".join(map(text, works)))
    return path


def with_an_aside(work):
    return Work(work.title, (*work.lines, ASIDE + work.lines[5]))


def test_a_mark_corrects_the_reading_through_a_replay_and_a_restore_until_it_is_undone(
    library_on_either_log, scan, restore
):
    library = library_on_either_log
    _, item = library.take(write_book(scan, [A, B]))
    before = library.songs()
    request = mark(library, item.document_id, f"skip={B.lines[-1]}")
    assert library.last_line(B) == B.lines[-2] and library.songs() == before
    assert library.rows("SELECT role, author, is_lost FROM marks") == [("skip", signature().author, False)]
    assert library.is_unmoved_by_a_replay()

    restored = restore(library)
    assert restored.is_unmoved_by_a_replay() and restored.last_line(B) == B.lines[-2]
    undo(library, request)
    assert library.last_line(B) == B.lines[-1] and library.songs() == before
    assert library.rows("SELECT * FROM marks") == []


def test_songs_keep_their_ids_when_a_mark_cuts_or_joins_their_neighbours(library, tmp_path):
    batch, item = library.take(written(tmp_path / "book.txt", A, B, C))
    before = library.songs()
    cut = mark(library, item.document_id, f"song={A.lines[-4]}", f"pallavi={A.lines[-4]}")
    assert before.items() < library.songs().items() and len(library.songs()) == 4
    with library.deployed.catalogue() as catalogue:
        assert Batches(catalogue).krithis(batch).total == 4
    undo(library, cut)
    assert library.songs() == before

    joined = mark(library, item.document_id, f"same-song={B.title}")
    assert library.songs() == {title: before[title] for title in titles(A, C)}
    assert library.is_unmoved_by_a_replay()
    undo(library, joined)
    assert library.songs() == before


@pytest.mark.parametrize("others", [(A,), ()])
def test_a_witness_that_is_marked_as_no_song_is_withdrawn_and_stays_away(library, tmp_path, others):
    _, item = library.take(book := written(tmp_path / "book.txt", *others, B))
    before = library.songs()
    request = mark(library, item.document_id, f"no-song={B.title}")
    assert library.songs().keys() == titles(*others)
    library.replay()
    library.take(book)
    assert library.songs().keys() == titles(*others)
    undo(library, request)
    assert library.songs() == before


def test_a_mark_follows_its_words_in_a_changed_page_and_is_reported_when_they_go(library):
    def page(*works):
        return "".join(f"<h2>{it.title}</h2><p>{'<br>'.join(it.lines)}</p>" for it in works).encode()

    with serving({"/songs.html": page(A, B)}) as site:
        _, item = library.take(f"{site.url}/songs.html")
        mark(library, item.document_id, f"skip={B.lines[-1]}")
        site.pages["/songs.html"] = page(C, corrected(A), B)
        assert library.reharvest()[1].outcome == "changed" and library.last_line(B) == B.lines[-2]

        site.pages["/songs.html"] = page(C, A, Work(B.title, (*B.lines[:-1], D.lines[-1])))
        _, item = library.reharvest()
    assert f"1 marked line is gone from it: “{B.lines[-1]}” (skip)" in item.reason
    assert library.last_line(B) == D.lines[-1] and library.rows("SELECT is_lost FROM marks") == [(True,)]
    assert "marked lines gone" in Grantha(library.store.settings)("status").stdout


def test_a_pdf_is_not_drafted_again_for_a_mark(library, scan, monkeypatch):
    _, item = library.take(write_book(scan, [A, B]))
    monkeypatch.setattr(Extractor, "draft", lambda *_: pytest.fail("it was read again"))
    mark(library, item.document_id, f"text={B.lines[-1]}=>{D.lines[-1]}")
    assert library.last_line(B) == D.lines[-1]


def test_what_is_stated_of_a_document_replaces_nothing_that_a_song_states(library, tmp_path):
    silent, own = Work(A.title, A.lines[1:]), Work(B.title, ("Form: padam", "Language: Tamil", *B.lines))
    _, item = library.take(written(tmp_path / "book.txt", silent, own), "blog.example")
    stated = {"composer": "Tyagaraja", "language": "Telugu", "form": "javali"}
    mark(library, item.document_id, *(Describe(*each) for each in stated.items()))
    records = [library.krithi(library.songs()[each.title][0]).composition for each in (A, B)]
    assert [(it.composer, it.lyric_variants[0].language, it.musical_form) for it in records] == [
        ("Tyagaraja", "te", "JAVALI"),
        ("Muthuswami Dikshitar", "ta", "PADAM"),
    ]


def test_a_source_that_is_taught_reads_its_other_and_its_later_documents_so(library, tmp_path):
    def take(work, source=SOURCE):
        return library.take(written(tmp_path / f"{work.title}.txt", with_an_aside(work)), source)[1]

    def say(request):
        with library.deployed.catalogue() as catalogue:
            said = request(catalogue)
        library.deployed.carry_out([said])

    def teach(catalogue):
        return teaching(Proofroom(library.store), catalogue, SOURCE, signature())

    def meanings(work):
        return [it.text for it in library.krithi(library.songs()[work.title][0]).composition.meanings]

    marked = take(A), take(E)
    take(B)
    with pytest.raises(NoEffect, match="has saved marks"):
        say(teach)
    for each in marked:
        mark(library, each.document_id, MarkByWords(f"meaning={ASIDE}"))
    assert meanings(A) and not meanings(B)
    say(teach)
    take(C), take(D, "blog.example")
    assert meanings(B) and meanings(C) and not meanings(D) and library.is_unmoved_by_a_replay()
    with pytest.raises(NoEffect, match="has these habits already"):
        say(teach)
    say(lambda catalogue: forgetting(catalogue, SOURCE, signature()))
    assert meanings(A) and not (meanings(B) or meanings(C))


def test_a_mark_that_is_overruled_does_not_come_back_when_the_later_one_is_removed(library, scan):
    _, item = library.take(write_book(scan, [A]))
    for role in ("skip", "meaning"):
        mark(library, item.document_id, f"{role}={A.lines[-1]}")
    with library.deployed.catalogue() as catalogue:
        (saved,) = marks.saved(catalogue, item.document_id).marks
    with pytest.raises(NoEffect, match="marked so already"):
        mark(library, item.document_id, f"meaning={A.lines[-1]}")
    mark(library, item.document_id, Unmark(mark_id(saved.mark)[:8]))
    assert library.last_line(A) == A.lines[-1]


def test_erasure_removes_the_words_of_marks_and_of_habits(library, tmp_path, restore):
    _, item = library.take(written(tmp_path / "song.txt", with_an_aside(A)))
    mark(library, item.document_id, MarkByWords(f"meaning={ASIDE}"), Describe("composer", "Nobody Known"))
    with library.deployed.catalogue() as catalogue:
        said = teaching(Proofroom(library.store), catalogue, SOURCE, signature())
    library.deployed.carry_out([said])
    words = [each.lower().encode() for each in (ASIDE.strip(), A.lines[5], "Nobody Known")]
    assert all(each in b"".join(library.logged("marks")).lower() for each in words)
    erased = restore(library, erasure_of(library))
    assert not any(each in b"".join(erased.logged("marks")).lower() for each in words)
