"""Seven processes on a real broker, held against the embedded pipeline."""

import json
from contextlib import closing

import jsonschema
from confluent_kafka import Consumer

from grantha_runtime.settings import Settings
from tests.support.command import ROOT, SAMPLES, Grantha

FIRST, LATER = (
    ["guruguha.org", "karnatik.com", "thyagaraja-vaibhavam.blogspot.com"],
    ["guru-guha.blogspot.com"],
)


def take_in(grantha, sources):
    for source in sources:
        grantha("import", "--source", source, SAMPLES / source)


def first_canon_event(settings):
    config = {"bootstrap.servers": settings.kafka_bootstrap, "group.id": settings.topic_prefix}
    with closing(Consumer(config | {"auto.offset.reset": "earliest"})) as consumer:
        consumer.subscribe([f"{settings.topic_prefix}.canon"])
        message = consumer.poll(60)
        return message.key().decode(), json.loads(message.value())


def test_kafka_agrees_with_embedded_and_outlives_its_database(kafka_settings, new_database, tmp_path):
    embedded = Grantha(Settings(home=tmp_path / "embedded", database_url=new_database()))
    grantha = Grantha(kafka_settings)
    take_in(embedded, FIRST)
    with grantha.services():
        take_in(grantha, FIRST)
        assert grantha.digest() == embedded.digest()
        grantha("review", "accept", "bantu riti")
        before = grantha("export", "--all").stdout
        grantha("rebuild")
        assert grantha("export", "--all").stdout == before
        assert "Stop them first" in grantha("rebuild", "--all", code=2).stderr

    key, event = first_canon_event(kafka_settings)
    jsonschema.validate(
        event, json.loads((ROOT / "contracts/schemas/grantha.canon.published.v1.json").read_text())
    )
    assert key == event["subject"] == event["data"]["krithiId"]
    assert len(grantha.assert_mirrored(tmp_path / "copy.db")) == 3

    grantha = Grantha(kafka_settings.model_copy(update={"database_url": new_database()}))
    assert "rebuild --all" in grantha("run", "resolver", code=2).stderr
    grantha("rebuild", "--all")
    assert grantha("export", "--all").stdout == before
    with grantha.services():
        take_in(grantha, LATER)
        grantha("review", "withdraw", "vatapi")
        assert "0 added, 0 changed, 0 withdrawn, 3 untouched" in grantha("replay", "extractor").stdout
    assert [k["id"] for k in grantha.export("--all")] == [json.loads(k)["id"] for k in before.splitlines()]
    take_in(embedded, LATER)
    assert grantha.digest() == embedded.digest()
    assert len(grantha.assert_mirrored(tmp_path / "copy.db")) == 2


def test_a_log_moves_from_embedded_to_kafka_and_new_imports_join_the_old_krithis(
    kafka_settings, new_database, tmp_path
):
    embedded = Grantha(Settings(home=tmp_path / "embedded", database_url=new_database()))
    take_in(embedded, FIRST[:1])
    embedded("log", "export", tmp_path / "backup")

    grantha = Grantha(kafka_settings)
    grantha("log", "import", tmp_path / "backup")
    assert grantha("export", "--all").stdout == embedded("export", "--all").stdout
    with grantha.services():
        take_in(grantha, LATER)
        grantha("replay", "extractor", "--force")  # reads the blobs that came with the log
    krithis = grantha.export("--all")
    assert [k["id"] for k in krithis] == [k["id"] for k in embedded.export("--all")]
    assert sorted(len(k["witnesses"]) for k in krithis) == [1, 2]
