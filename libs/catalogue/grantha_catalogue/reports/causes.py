"""The review queue grouped by cause, to show where one decision would clear many krithis."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mode
from typing import Literal

from grantha_catalogue.queries import samples
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.listing import tally
from grantha_catalogue.queries.names import HoldingName, names_in_waiting_records
from grantha_contracts.model import Model

_ONE_BY_ONE = {
    "duplicate": "may be the same work as another",
    "moved": "have a line that two sources put elsewhere",
    "changed": "have changed since a person accepted them",
    "merged": "are merged into another",
    "withdrawn": "have lost their last witness",
    "stranded-edit": "have an edit whose text is gone",
    "unpublishable": "can't be published as they are",
}

_OF_A_LOOSE_NAME = {"loose-name", "score"}
"""A name that is resolved with less than HIGH confidence lowers the score too."""


class Cause(Model):
    kind: Literal["lot", "name", "reason"]
    value: str
    krithis: int
    words: str
    """The words that follow the number of krithis, as in "12 wait on the raga Desalam"."""


def causes(catalogue: Catalogue) -> list[Cause]:
    """The most krithis first. A krithi may wait on several."""
    found = [
        Cause(
            kind="lot",
            value=lot.name,
            krithis=lot.krithis,
            words=f"pass every check, in the lot “{lot.name}”",
        )
        for lot in samples.lots(catalogue)
        if lot.queue == "review"
    ]
    found += _of_names(catalogue)
    for reason, krithis in tally(catalogue, "review/reason").items():
        check = reason.removeprefix("check-")
        if words := _ONE_BY_ONE.get(reason) or (check != reason and f"fail the {check} check"):
            found.append(Cause(kind="reason", value=reason, krithis=krithis, words=words))
    return sorted(found, key=lambda each: -each.krithis)


def _of_names(catalogue: Catalogue) -> Iterator[Cause]:
    by_name: dict[tuple[str, str], list[HoldingName]] = defaultdict(list)
    for each in filter(_holds_back, names_in_waiting_records(catalogue)):
        by_name[each.kind, each.key].append(each)
    for (kind, _), held in sorted(by_name.items()):
        name = mode(sorted(each.printed for each in held))
        is_resolved = all(each.status == "unsure" for each in held)
        words = f"wait for the {kind} {name} to be confirmed" if is_resolved else f"wait on the {kind} {name}"
        yield Cause(kind="name", value=name, krithis=len({each.krithi_id for each in held}), words=words)


def _holds_back(name: HoldingName) -> bool:
    """A loosely resolved name stops no curator and no lot. It stops only a rule that nothing else stops."""
    if name.status != "unsure":
        return True
    return "loose-name" in name.causes and _OF_A_LOOSE_NAME.issuperset(name.causes)
