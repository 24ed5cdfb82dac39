from grantha_contracts.events.voting import KrithiEnriched
from grantha_enricher.said import LastEnrichment


def test_a_whole_enrichment_as_release_1_kept_it_reads_as_its_digest():
    whole = KrithiEnriched(krithi_id="k1", version=3, notes=("Nothing is generated.",))
    said = LastEnrichment.of(whole)
    assert LastEnrichment.model_validate_json(whole.model_dump_json()) == said
    assert LastEnrichment.model_validate_json(said.model_dump_json()) == said
    assert LastEnrichment.of(whole.but(version=4)).digest == said.digest
    assert LastEnrichment.of(whole.but(notes=())).digest != said.digest
