"""One hash of what the pipeline concluded, for telling whether two runs agree."""

import hashlib
import json
import re
from typing import Any

from grantha_catalogue.queries import witnesses
from grantha_catalogue.queries.catalogue import Catalogue

_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_INCIDENTAL = frozenset({"rulesVersion", "sourceUrl", "checksum", "documentId", "krithiId"})
_UNORDERED = frozenset({"possibleDuplicates", "witnessIds"})


def digest(catalogue: Catalogue) -> str:
    """Hashes groupings, votes and proposals, but no generated id, time, order, edit or review status.

    A witness counts as its source, file name and pages, whatever folder or server it lay in.
    """
    with witnesses.proposals_as_json(catalogue) as proposals:
        names = {
            row.witness_id: json.dumps(
                f"{row.source_name} {row.source_url.rpartition('/')[2]} {row.page_range}"
            )[1:-1]
            for row in witnesses.evidence(catalogue)
        }
        hashes = [_hash(_ID.sub(lambda found: names.get(found[0], ""), proposal)) for proposal in proposals]
    return hashlib.sha256(b"".join(sorted(hashes))).hexdigest()


def _hash(proposal: str) -> bytes:
    return hashlib.sha256(_text(json.loads(proposal, object_hook=_essentials)).encode()).digest()


def _essentials(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        name: sorted(value, key=_text) if name in _UNORDERED else value
        for name, value in fields.items()
        if name not in _INCIDENTAL and value not in (None, [], {})
    }


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)
