"""The tables keep little twice, and the views give it all the same."""

import pytest

from grantha_catalogue.queries.batches import KRITHIS_OF_BATCH
from grantha_projector.folds.filing import refresh
from grantha_projector.service import Projector
from grantha_runtime.operations.rebuild import rebuild
from grantha_runtime.storage.database import scalar
from tests.support.command import SAMPLES
from tests.support.pipeline import Pipeline

TEXTS = {"lyricVariants", "meanings", "notation", "provenance", "sections", "tags"}


def test_the_views_give_a_whole_summary_and_every_witness(store):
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


def test_every_view_and_export_is_the_same_after_a_rebuild(store):
    pipeline = Pipeline(store)
    for source in sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()):
        pipeline.import_samples(source)  # one by one, so that proposals are superseded
    views = pipeline.rows("SELECT viewname FROM pg_views WHERE schemaname = 'projector'")

    def shown():
        rows = {name: pipeline.rows(f"SELECT v::text FROM {name} AS v ORDER BY 1") for (name,) in views}
        del rows["public_latest"]  # a rebuild numbers the changes anew
        with pipeline.deployed.catalogue() as catalogue:
            return rows, pipeline.export(), list(catalogue.krithis())

    before = shown()
    rebuild(store, Projector)
    assert shown() == before


def test_a_card_that_cannot_be_made_is_an_error_and_frees_the_connection(store):
    Pipeline(store).import_samples()
    with store.connect("projector") as db:
        ids = [each for (each,) in db.execute("SELECT id FROM cards")]
        with pytest.raises(ValueError, match="approval"), db.transaction():
            db.execute("""UPDATE standings SET body = jsonb_set(body, '{standing,approval}', '"bad"')""")
            refresh(db, ids)
        assert scalar(db, "SELECT count(*) FROM cards") == len(ids)


def test_a_role_that_may_read_only_a_view_gets_its_records(store):
    Pipeline(store).import_samples()
    with store.connect("projector") as db, db.transaction(force_rollback=True):
        db.execute("CREATE ROLE scholar; GRANT USAGE ON SCHEMA projector TO scholar")
        db.execute("GRANT SELECT ON canon TO scholar; SET LOCAL ROLE scholar")
        assert scalar(db, "SELECT bool_and(composition ? 'lyricVariants') FROM canon")


def test_a_large_batchs_witnesses_are_looked_up_and_not_scanned_once_for_each_witness(store):
    with Pipeline(store).deployed.catalogue() as catalogue:
        catalogue.db.execute(
            """INSERT INTO import_requests (event_id, key, version, type, at, correlation_id, body)
               SELECT n, n, 1, '', now(), 'large', '{}' FROM generate_series(1, 20000) AS n"""
        )
        catalogue.db.execute("ANALYZE import_requests")
        plan = catalogue.db.execute(f"EXPLAIN {KRITHIS_OF_BATCH}", {"batch": "large"})
        assert any("hashed SubPlan" in line for (line,) in plan)
