"""The tables keep little twice, and the views give it all the same."""

from grantha_catalogue._queries.batches import KRITHIS_OF_BATCH
from tests.support.pipeline import Pipeline

TEXTS = {"lyricVariants", "meanings", "notation", "provenance", "sections", "tags"}


def test_the_views_give_a_whole_summary_and_every_witness_from_the_short_one_that_is_stored(store):
    pipeline = Pipeline(store)
    pipeline.import_samples()
    krithis = pipeline.rows(
        "SELECT title, composer, raga, tala, summary, witnesses, composition FROM krithis"
    )
    assert krithis
    for title, composer, raga, tala, summary, witnesses, record in krithis:
        assert (title, composer, tala) == (record["title"], record["composer"], record["tala"])
        assert raga == next((each["name"] for each in record["ragas"]), None)
        assert summary == {name: value for name, value in record.items() if name not in TEXTS}
        assert witnesses == record["witnesses"]
    pairs = "SELECT krithi_id, witness_id FROM {} ORDER BY 1, 2"
    assert pipeline.rows(pairs.format("attestations")) == pipeline.rows(pairs.format("evidence"))
    [(stored, shown)] = pipeline.rows(
        """SELECT sum(length(p.summary::text)), sum(length(k.summary::text))
           FROM proposals AS p JOIN krithis AS k ON id = key"""
    )
    assert stored < shown / 3


def test_a_large_batchs_witnesses_are_looked_up_and_not_scanned_once_for_each_witness(store):
    with Pipeline(store).deployed.catalogue() as catalogue:
        catalogue.db.execute(
            """INSERT INTO import_requests (event_id, key, version, type, at, correlation_id, body)
               SELECT n, n, 1, '', now(), 'large', '{}' FROM generate_series(1, 20000) AS n"""
        )
        catalogue.db.execute("ANALYZE import_requests")
        plan = catalogue.db.execute(f"EXPLAIN {KRITHIS_OF_BATCH}", {"batch": "large"})
        assert any("hashed SubPlan" in line for (line,) in plan)
