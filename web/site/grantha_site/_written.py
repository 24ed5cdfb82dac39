"""Published records as JSON. A revision never changes, so each is written once and kept for a while."""

from collections.abc import Sequence
from threading import Lock

from cachetools import LRUCache

from grantha_catalogue._queries import canon
from grantha_catalogue._queries.catalogue import Catalogue
from grantha_catalogue._queries.history import as_published

_MOST_BYTES = 64 * 2**20
_MOST_REVISIONS = 100_000


class WrittenRecords:
    def __init__(self) -> None:
        self._kept = LRUCache[tuple[str, str, int], bytes](_MOST_BYTES, len)
        self._lock = Lock()
        self._latest: tuple[canon.Edition | None, dict[str, int]] = None, {}

    def of(self, catalogue: Catalogue, krithi_ids: Sequence[str]) -> list[bytes]:
        """Those that are published now, in order."""
        epoch, revisions = self._revisions(catalogue, krithi_ids)
        with self._lock:
            found = {key: self._kept.get((epoch, key, revision)) for key, revision in revisions.items()}
        if missing := [key for key, written in found.items() if not written]:
            published = filter(None, map(as_published, canon.latest(catalogue, missing).values()))
            new = {(epoch, each.id, each.revision): each.model_dump_json().encode() for each in published}
            found |= {key: written for (_, key, _), written in new.items()}
            if canon.edition(catalogue).epoch == epoch:  # or they may be written under other rights
                with self._lock:
                    self._kept.update(new)
        return [written for key in krithi_ids if (written := found.get(key))]

    def _revisions(self, catalogue: Catalogue, krithi_ids: Sequence[str]) -> tuple[str, dict[str, int]]:
        """The epoch, and each one's latest revision, which is looked up once in an edition."""
        last, known = self._latest
        edition, new = canon.edition_with_revisions(
            catalogue, [key for key in krithi_ids if key not in known]
        )
        if edition == last and len(known) < _MOST_REVISIONS:
            known.update(new)
        else:
            edition, known = self._latest = canon.edition_with_revisions(catalogue, krithi_ids)
        return edition.epoch, {key: known[key] for key in krithi_ids if key in known}
