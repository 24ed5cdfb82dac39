"""Through the real SDK, against a server on the loopback interface."""

import json

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extraction import read
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.model.prompts import prompt_for
from grantha_extractor.model.refinement import Refiner
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    KRITHI,
    PALLAVI,
    THREE,
    document,
    kinds,
    texts,
    warned,
)
from tests.support.gemini import SILENCE, VERSION, serving_gemini

WHOLE = [PALLAVI, ANUPALLAVI, CHARANAM]
BARE = "\n".join(WHOLE).replace(
    "caraNaM\n", "caraNaM\n\n"
)  # two stanzas alike, and nothing to tell what they are


def answer(stanzas=WHOLE, **names):
    sections = [{"type": kind, "lines": text.split("\n")} for kind, text in zip(THREE, stanzas, strict=False)]
    return json.dumps({"compositions": [{**names, "sections": sections}]})


@pytest.fixture
def gemini():
    with serving_gemini() as server:
        server.script = [answer()]
        server.settings = ExtractorSettings(
            gemini_api_key="key", gemini_base_url=server.url, gemini_retry_seconds=0.001
        )
        yield server


def refined(gemini, text=HEADER + BARE, replies=None, ask_model=True, **changes):
    settings = gemini.settings.model_copy(update=changes)
    refiner = Refiner(settings, {} if replies is None else replies, ask_model=ask_model)
    (record,) = refiner.refined(read(document(text), packaged_rules(), settings))
    return record


def failure(record):
    assert (record.extraction_method, kinds(record)) == ("TEXT", ["PALLAVI", "CHARANAM"])
    return next(warning.message for warning in record.warnings if warning.code == "model-failed")


def test_a_doubtful_record_is_split_anew_and_keeps_its_header(gemini):
    record = refined(gemini)
    assert (kinds(record), texts(record), record.title, record.tala) == (
        THREE,
        WHOLE,
        "vAtApi gaNapatim",
        "Adi",
    )
    assert (record.extraction_method, record.reader, record.confidence_level) == ("MODEL", "gemini", "LOW")
    assert warned(record) == {}
    (request,) = gemini.requests
    assert request["systemInstruction"]["parts"][0]["text"] == prompt_for("HTML") != prompt_for("PDF_TEXT")


def test_no_call_is_made_for_a_sure_record_or_without_a_key_or_leave(gemini):
    records = refined(gemini, KRITHI), refined(gemini, gemini_api_key=None), refined(gemini, ask_model=False)
    assert ({record.extraction_method for record in records}, gemini.requests) == ({"TEXT"}, [])


def test_a_recorded_reply_is_replayed_with_no_second_call_and_no_key(gemini):
    replies = {}
    refined(gemini, replies=replies)
    assert texts(refined(gemini, replies=replies)) == WHOLE
    assert texts(refined(gemini, replies=replies, ask_model=False, gemini_api_key=None)) == WHOLE
    assert len(gemini.requests) == 1 and list(replies.values())[1:] == [VERSION]


@pytest.mark.parametrize(
    "stanzas",
    [
        [PALLAVI, "praNava svarUpa"],
        [PALLAVI.replace("vara", "vAra")],
        [ANUPALLAVI, PALLAVI],
        [PALLAVI, PALLAVI],
    ],
    ids=["invented", "corrected", "reordered", "doubled"],
)
def test_lyric_that_is_not_in_the_document_is_refused(gemini, stanzas):
    gemini.script = [answer(stanzas)]
    assert "is not at that place in the document" in failure(refined(gemini))


def test_lines_that_the_model_leaves_out_are_reported(gemini):
    gemini.script = [answer(WHOLE[:2])]
    assert warned(refined(gemini)) == {"left-out": CHARANAM}


@pytest.mark.parametrize(
    "reply", ["Here you are!", "", '{"compositions": [{"sections": [{"type": "VERSE"}]}]}']
)
def test_a_reply_off_schema_leaves_the_readers_record(gemini, reply):
    gemini.script = [reply]
    assert "not in the form asked for" in failure(refined(gemini))


def test_a_429_is_tried_again(gemini):
    gemini.script = [429, answer()]
    assert texts(refined(gemini)) == WHOLE


def test_a_lasting_429_leaves_the_readers_record_and_records_no_reply(gemini):
    gemini.script, replies = [429], {}
    assert failure(refined(gemini, replies=replies)) == "Gemini answered 429"
    assert (len(gemini.requests), replies) == (3, {})


def test_a_timeout_leaves_the_readers_record(gemini):
    gemini.script = [SILENCE]
    assert "Timeout" in failure(refined(gemini, gemini_timeout_seconds=0.05))


def test_a_text_past_the_models_limit_is_not_sent(gemini):
    assert "too long" in failure(refined(gemini, gemini_max_characters=50))
    assert gemini.requests == []


def test_a_document_in_which_no_reader_finds_a_composition_goes_to_the_model(gemini):
    gemini.script = [answer(title="vAtApi", raga="Hamsadhvani"), '{"compositions": []}', 403]
    with Extractor(gemini.settings) as extractor:
        (record,) = extractor.extract(
            document(f"This is the song that we sang: {' '.join(BARE.split())}"), packaged_rules()
        )
        assert (texts(record), record.title, record.ragas) == (WHOLE, "vAtApi", ())
        for message in ("verse of a song$", "Gemini answered 403"):
            with pytest.raises(Unreadable, match=message):
                extractor.extract(document("A shopping list"), packaged_rules())
