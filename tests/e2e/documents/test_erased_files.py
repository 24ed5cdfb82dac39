"""An erased file is refused, under any name and from any address."""

import shutil

import pytest

from grantha_application.erasure import Erasure
from grantha_catalogue.queries import documents
from grantha_contracts.envelope import new_event, parse_event
from grantha_contracts.events.fetching import FetchCancelled
from grantha_contracts.events.retraction import EventErased
from grantha_runtime.log import Message
from grantha_runtime.storage.blobs import BlobDamaged, blob_of
from tests.support.invented import write_book
from tests.support.library import SOURCE, A, B
from tests.support.site import serving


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
