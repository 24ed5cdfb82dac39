"""A batch's report, as a file."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from grantha_catalogue.queries.batches import Batches, Item


def report_json(batches: Batches, batch_id: str) -> str:
    report = batches.get(batch_id).model_dump(mode="json") | {
        "krithis": batches.krithi_states(batch_id),
        "items": [item.model_dump(mode="json") for item in batches.items(batch_id)],
    }
    return json.dumps(report, ensure_ascii=False, indent=2) + "\n"


def report_csv(batches: Batches, batch_id: str) -> str:
    """The report is also a manifest, so a user can mend its links and import it."""
    rows = (
        (dict(item) | {"contradictions": "; ".join(item.contradictions)}).values()
        for item in batches.items(batch_id)
    )
    return as_csv(list(Item.model_fields), rows)


def as_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([header, *(map(inert, row) for row in rows)])
    return out.getvalue()


def inert(cell: object) -> object:
    """Quotes a cell such as `=1+1`, which a spreadsheet would otherwise run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
