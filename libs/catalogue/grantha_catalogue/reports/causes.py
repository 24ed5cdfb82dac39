"""The review queue grouped by cause, to show where one decision would clear many krithis."""

from typing import Literal

from grantha_catalogue.queries import samples
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.listing import tally
from grantha_catalogue.queries.names import waiting_names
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
    found += [
        Cause(
            kind="name", value=each.name, krithis=each.krithis, words=f"wait on the {each.kind} {each.name}"
        )
        for each in waiting_names(catalogue)
    ]
    for reason, krithis in tally(catalogue, "review/reason").items():
        check = reason.removeprefix("check-")
        if words := _ONE_BY_ONE.get(reason) or (check != reason and f"fail the {check} check"):
            found.append(Cause(kind="reason", value=reason, krithis=krithis, words=words))
    return sorted(found, key=lambda each: -each.krithis)
