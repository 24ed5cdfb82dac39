import random

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document
from services.extractor.tests.reading.helpers import kinds
from services.extractor.tests.reading.layouts import Song, printed


@pytest.mark.parametrize("seed", range(300))
def test_known_songs_come_back_from_any_layout(seed):
    songs, name, data = printed(random.Random(seed))
    records = read_document(Document(data, f"file:///{name}"), packaged_rules())
    assert [
        Song(
            each.title,
            each.ragas and each.ragas[0].name,
            each.tala,
            [s.text for s in each.lyric_variants[0].sections],
        )
        for each in records
    ] == songs
    for record, song in zip(records, songs, strict=True):
        assert kinds(record) == ["PALLAVI", "ANUPALLAVI", *["CHARANAM"] * (len(song.stanzas) - 2)]
        assert record.confidence_level == "MEDIUM", record.warnings
