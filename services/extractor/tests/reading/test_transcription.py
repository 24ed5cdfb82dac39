import json

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.marks import Marking
from grantha_contracts.transcription import Transcription
from grantha_extractor.draft import draft_of
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.model.questions import questions_in
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    LYRIC,
    PALLAVI,
    THREE,
    document,
    kinds,
    read,
    texts,
    warned,
)

CITATION = "Subbarama Dikshitar, Sangita Sampradaya Pradarsini, 1904, p. 12"
BARE = {"source": "Pradarsini 1904", "citation": CITATION, "title": "vAtApi <b>gaNapatim</b>", "lyric": LYRIC}


def typed(**fields):
    return json.dumps(BARE | fields)


def test_a_typed_krithi_is_a_record_with_its_book_as_source():
    fields = {"raga": "Hamsadhvani (29)", "tala": "Adi", "composer": "Dikshitar", "language": "sa"}
    text = Transcription(**BARE, **fields, deity="Ganapati", temple_location="Tiruvarur").model_dump_json()
    record = read(text, "karnatik.com")
    assert (record.extraction_method, record.citation) == ("MANUAL", CITATION)
    assert (record.source_name, record.source_tier) == ("pradarsini 1904", 5)
    assert (record.title, record.composer, record.tala) == (BARE["title"], "Dikshitar", "Adi")
    assert (record.deity, record.temple_location) == ("Ganapati", "Tiruvarur")
    assert [(raga.name, raga.mela) for raga in record.ragas] == [("Hamsadhvani", 29)]
    assert (kinds(record), texts(record)) == (THREE, [PALLAVI, ANUPALLAVI, CHARANAM])
    assert (record.lyric_variants[0].language, record.warnings) == ("sa", ())


def test_one_typed_stanza_needs_no_heading_raga_or_tala():
    assert texts(read(typed(lyric=PALLAVI, raga="", tala=None))) == [PALLAVI]


def test_an_unknown_language_or_form_is_reported():
    assert warned(read(typed(form="Sonnet"))) == {"unplaced-header": "Sonnet"}


def test_typed_work_is_not_offered_to_the_model():
    unheaded = document(typed(lyric=f"{PALLAVI}\n\n{ANUPALLAVI}\n\n{CHARANAM}\nAll of this is in the book"))
    assert read_document(unheaded, packaged_rules())[0].confidence_level == "LOW"
    assert questions_in(draft_of(unheaded, packaged_rules(), ExtractorSettings()), Marking()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (typed(citation=" "), "citation: String should have at least 1"),
        (typed(ragam="Todi"), "ragam: Extra inputs"),
        (typed(format="grantha.transcription.v2"), "format: Input should be"),
        (typed()[:-9], "not valid JSON"),
    ],
)
def test_a_faulty_transcription_is_refused_with_the_field(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


@pytest.mark.parametrize("site", ["guruguha.org", "WWW.Guruguha.org"])
def test_naming_a_listed_site_does_not_take_its_tier(site):
    record = read(json.dumps({"source": site, "citation": "p. 1", "title": "vAtApi", "lyric": LYRIC}))
    assert (record.source_name, record.source_tier) == ("typed-from-guruguha.org", 5)
