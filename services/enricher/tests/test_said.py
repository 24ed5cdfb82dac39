from grantha_contracts.events.voting import KrithiEnriched
from grantha_enricher.said import LastEnrichment


def test_an_enrichments_digest_follows_its_content_and_not_its_version():
    whole = KrithiEnriched(krithi_id="k1", version=3, notes=("Nothing is generated.",))
    said = LastEnrichment.of(whole)
    assert LastEnrichment.model_validate_json(said.model_dump_json()) == said
    assert LastEnrichment.of(whole.but(version=4)).digest == said.digest
    assert LastEnrichment.of(whole.but(notes=())).digest != said.digest
