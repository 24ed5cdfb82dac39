import json

import pytest

from services.extractor.tests.reading.helpers import kinds, read, scripts


@pytest.mark.parametrize("name", ["blog", "karnatik-real", "karnatik"])
def test_the_web_pages_of_the_corpus_have_the_sections_and_scripts_of_their_keys(corpus, name):
    rows = map(json.loads, (corpus / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    keys = {row["file"]: row for row in rows if row["set"] == name and "sections" in row}
    records = {file: read((corpus / file).read_bytes()) for file in keys}
    assert (
        {file: kinds(record) for file, record in records.items()}
        == {file: key["sections"] for file, key in keys.items()}
        != {}
    )
    assert all(scripts(records[file]) == key["scripts"] for file, key in keys.items() if "scripts" in key)
