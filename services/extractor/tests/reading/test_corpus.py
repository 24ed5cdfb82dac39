import json

import pytest

from services.extractor.tests.reading.helpers import kinds, read, scripts


def letters(name):
    return "".join(filter(str.isalpha, name or "")).casefold()


def judged(record):
    names = {"title": record.title, "composer": record.composer, "tala": record.tala}
    names["raga"] = record.ragas[0].name if record.ragas else None
    return {"sections": kinds(record), "scripts": scripts(record)} | names


@pytest.mark.parametrize("name", ["blog", "karnatik-real", "karnatik"])
def test_the_web_pages_of_the_corpus_are_read_as_their_keys_say(corpus, name):
    rows = map(json.loads, (corpus / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    keys = [row for row in rows if row["set"] == name]
    misses = [
        (key["file"], field, got, key[field])
        for key in keys
        for field, got in judged(read((corpus / key["file"]).read_bytes())).items()
        if field in key and got != key[field] and (type(got) is list or letters(got) != letters(key[field]))
    ]
    assert keys
    assert misses == []
