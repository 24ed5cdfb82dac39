"""The audits' findings, each with a remedy that can work."""

from collections.abc import Sequence

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.witnesses import read_by
from grantha_contracts.events.audits import Finding, Remedy
from grantha_contracts.standing import Change
from grantha_extractor.edition import edition_of_readers

_BY_HAND = {
    "edit": Remedy(kind="edit", change=Change(field="text", value=None)),
    "override": Remedy(kind="override"),
}


def with_remedies(catalogue: Catalogue, findings: Sequence[Finding]) -> list[Finding]:
    """A replay is offered only for a reading that today's readers have not made or confirmed."""
    documents = {each.remedy.document_id for each in findings if each.remedy.document_id}
    current = read_by(catalogue, edition_of_readers(), documents)

    def is_vain(remedy: Remedy) -> bool:
        read = current.get(remedy.document_id or "")
        # An older audit's finding names no witness.
        is_read = read is not None and (remedy.witness_id is None or remedy.witness_id in read)
        return remedy.kind == "replay" and (is_read or not remedy.document_id)

    return [
        each.but(remedy=_BY_HAND[each.remedy.otherwise]) if is_vain(each.remedy) else each
        for each in findings
    ]
