"""The lines of `grantha export`. They are made of event data only, so a rebuild gives the same bytes."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from grantha_catalogue.queries import canon
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.composition import Composition


def entry_line(entry: canon.CanonEntry) -> str:
    published = entry.published
    fields = {
        "id": published.krithi_id,
        "state": "published",
        "revision": published.revision,
        "credits": entry.credits or {},
        "publishedAt": entry.at,
        "approval": published.approval,
        "assurance": published.assurance,
        "corroborated": published.corroborated,
    }
    return _line(published.composition, fields)


def all_lines(catalogue: Catalogue) -> Iterator[str]:
    return (krithi_line(krithi) for krithi in catalogue.krithis() if krithi.composition)


def krithi_line(krithi: Krithi) -> str:
    proposal, standing, enrichment = krithi.proposal, krithi.standing, krithi.unreviewed_enrichment
    fields: dict[str, Any] = {
        "id": krithi.id,
        "state": krithi.state,
        "revision": krithi.revision,
        # Today's witnesses, even while the record is one that a person accepted from others.
        "witnesses": proposal.composition.witnesses if proposal else (),
        "matches": krithi.matches,
        "generatedVariants": enrichment.lyric_variants if enrichment else (),
        "proposedLore": enrichment and enrichment.lore,
        "approval": standing and standing.approval,
        "assurance": standing.approval.assurance if standing and standing.approval else None,
        "corroborated": bool(standing and standing.approval and standing.approval.is_corroborated),
        "review": standing and standing.review,
        "edits": standing.edits if standing else (),
        "vote": proposal and proposal.vote,
        "quality": proposal and proposal.quality,
        "assertions": proposal.assertions if proposal else (),
        "apparatus": proposal.apparatus if proposal else (),
        "possibleDuplicates": proposal.possible_duplicates if proposal else (),
    }
    return _line(krithi.as_proposed or Composition(title=None), fields)


def _line(composition: Composition, fields: dict[str, Any]) -> str:
    whole = composition.model_dump(mode="json") | to_jsonable_python(fields)
    line = json.dumps(whole, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    # Some readers of JSON Lines take these for the end of a line.
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
