"""Retracting one version of a document, or one range of its pages."""

import pytest

from grantha_application.requests.undoing import undoing
from grantha_catalogue.queries.catalogue import NotFound
from tests.support.builders import signature
from tests.support.invented import write_book
from tests.support.library import SONGS, SOURCE, A, B, C, D, E, corrected, text, titles
from tests.support.site import serving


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
