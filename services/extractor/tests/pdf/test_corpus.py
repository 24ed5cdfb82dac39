import json
from functools import cache

import pytest

from services.extractor.tests.pdf.helpers import records
from services.extractor.tests.reading.helpers import kinds, texts


@cache
def read_file(path):
    return records(path.read_bytes())


def keys_of(corpus, name):
    rows = map(json.loads, (corpus / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["set"] == name]


def unspaced(text):
    return "".join(text.split()).replace("’", "'")


@pytest.mark.parametrize(("name", "count"), [("guruguha", 2), ("mdeng", 484), ("mdskt", 484)])
def test_the_anthology_is_read_as_it_is_printed(corpus, name, count):
    keys = keys_of(corpus, name)
    found = [
        record for file in dict.fromkeys(key["file"] for key in keys) for record in read_file(corpus / file)
    ]
    assert len(found) == count
    for key, record in zip(keys, found, strict=True):
        assert kinds(record) == key.get("sections", kinds(record))
        if "text" not in key:
            continue
        ((script, lyric),) = key["text"].items()
        assert [*map(unspaced, [record.title, *texts(record, script)])] == [
            *map(unspaced, [key["title"], *lyric])
        ]


def test_the_two_editions_agree_on_their_sections(corpus):
    latin, devanagari = (read_file(corpus / "anthology" / f"{name}-484.pdf") for name in ("mdeng", "mdskt"))
    assert sum(kinds(one) == kinds(other) for one, other in zip(latin, devanagari, strict=True)) >= 0.98 * 484


def test_each_krithi_of_the_prakasikai_is_found_on_its_page_with_raga_tala_and_pallavi(corpus):
    keys = keys_of(corpus, "prakasikai")
    found = read_file(corpus / keys[0]["file"])
    assert [int(record.page_range.split("-")[0]) for record in found] == [key["page"] for key in keys]
    assert all(record.ragas and record.tala and kinds(record)[0] == "PALLAVI" for record in found)


def test_a_sample_of_the_notation_sheets_has_the_sections_of_its_keys(corpus):
    keys = [key for key in keys_of(corpus, "shivkumar") if "sections" in key][::8]
    assert [[*map(kinds, read_file(corpus / key["file"]))] for key in keys] == [
        [key["sections"]] for key in keys
    ]
