"""Asking the language model about the deities and temples that the rules could not find."""

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_contracts.events.voting import AdviceRequested
from grantha_enricher.advice import fingerprint
from grantha_enricher.suggestions import has_blanks


def advice_on_blanks(catalogue: Catalogue) -> list[AdviceRequested]:
    return [
        AdviceRequested(krithi_id=krithi.id, question=fingerprint(krithi.proposal.composition))
        for krithi in catalogue.krithis()
        if krithi.proposal
        and krithi.proposal.is_lyric_public
        and has_blanks(krithi.enrichment.lore if krithi.enrichment else None)
    ]
