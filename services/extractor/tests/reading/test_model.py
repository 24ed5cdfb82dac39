"""Through the real SDK, against a server on the loopback interface."""

import json
import random
from collections import Counter
from dataclasses import replace
from typing import get_args

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.marks import Marking
from grantha_contracts.rules import Source
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.model.asking import suggested_marks
from grantha_extractor.model.prompts import AnsweredRole, prompt_for
from grantha_extractor.proofs.proofreader import Proofreader
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    KRITHI,
    PALLAVI,
    THREE,
    WHOLE,
    document,
    kinds,
    proofreader,
    texts,
    warned,
)
from tests.support.gemini import SILENCE, VERSION, serving_gemini

BARE = "\n".join(WHOLE).replace(
    "caraNaM\n", "caraNaM\n\n"
)  # two stanzas alike, and nothing to tell what they are


SUNG = (("pallavi", 4, 5), ("anupallavi", 6, 7), ("charanam", 8, 9))
PROSE = f"This is the song that we sang: {' '.join(BARE.split())}"


def answer(marks=SUNG):
    keys = ("role", "line", "to", "words")
    return json.dumps({"marks": [dict(zip(keys, mark, strict=False)) for mark in marks]})


def released(stanzas=WHOLE, **names):
    """The replies as 0.3.0 stored them."""
    sections = [{"type": kind, "lines": text.split("\n")} for kind, text in zip(THREE, stanzas, strict=False)]
    key = "5e" * 32
    return {
        key: json.dumps({"compositions": [{**names, "sections": sections}]}),
        f"{key}.modelVersion": VERSION,
    }


@pytest.fixture
def gemini():
    with serving_gemini() as server:
        server.script = [answer()]
        server.settings = ExtractorSettings(
            gemini_api_key="key", gemini_base_url=server.url, gemini_retry_seconds=0.001
        )
        yield server


def all_refined(gemini, text=HEADER + BARE, replies=None, ask_model=True, marks=(), rules=None, **changes):
    marking = proofreader(text).with_requested(Marking(), marks)
    with Extractor(gemini.settings.model_copy(update=changes)) as extractor:
        marked = replace(document(text, "songs.example"), marking=marking)
        return extractor.extract(marked, rules or packaged_rules(), replies, ask_model=ask_model)


def refined(*arguments, **options):
    (record,) = all_refined(*arguments, **options)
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
    assert "\n3 Tala: Adi\n4 vAtApi gaNapatiM bhajEhaM\n" in request["contents"][0]["parts"][0]["text"]
    assert request["generationConfig"].keys() == {"responseMimeType", "responseJsonSchema"}


def test_no_call_is_made_for_a_sure_record_or_without_a_key_or_leave(gemini):
    records = refined(gemini, KRITHI), refined(gemini, gemini_api_key=None), refined(gemini, ask_model=False)
    assert ({record.extraction_method for record in records}, gemini.requests) == ({"TEXT"}, [])


def test_a_recorded_reply_is_replayed_with_no_second_call_and_no_key(gemini):
    replies = {}
    refined(gemini, replies=replies)
    assert texts(refined(gemini, replies=replies)) == WHOLE
    assert texts(refined(gemini, replies=replies, ask_model=False, gemini_api_key=None)) == WHOLE
    assert len(gemini.requests) == 1 and VERSION in replies.values()


def test_a_reply_holds_while_the_lines_that_it_marked_are_unchanged(gemini):
    replies = {}
    refined(gemini, replies=replies)
    moved = refined(gemini, f"{HEADER}Composer: Dikshitar\n{BARE}", replies, ask_model=False)
    assert (texts(moved), moved.composer) == (WHOLE, "Dikshitar")
    changed = refined(gemini, HEADER + BARE.replace("vAraNAsyaM", "vAraNa\nAsyaM"), replies, ask_model=False)
    assert changed.extraction_method == "TEXT"


def test_a_released_reply_that_copied_out_the_lyric_still_replays(gemini):
    record = refined(gemini, replies=released(title="vAtApi", raga=None), ask_model=False)
    assert (kinds(record), texts(record), record.title) == (THREE, WHOLE, "vAtApi gaNapatim")
    assert (record.extraction_method, warned(record)) == ("MODEL", {})
    record = refined(gemini, PROSE, released(title="vAtApi", raga="Hamsadhvani"), ask_model=False)
    assert (texts(record), record.title, record.ragas, gemini.requests) == (WHOLE, "vAtApi", (), [])


@pytest.mark.parametrize(
    "stanzas",
    [[PALLAVI, "praNava svarUpa"], [PALLAVI.replace("vara", "vAra")], [ANUPALLAVI, PALLAVI], [PALLAVI] * 2],
    ids=["invented", "corrected", "reordered", "doubled"],
)
def test_a_released_reply_that_was_refused_still_is(gemini, stanzas):
    assert refined(gemini, replies=released(stanzas), ask_model=False).extraction_method == "TEXT"


@pytest.mark.parametrize(
    ("marks", "why"),
    [
        ([("pallavi", 4, 10)], "was shown 1 to 9"),
        ([("pallavi", 0)], "was shown 1 to 9"),
        ([("pallavi", 5, 4)], "was shown 1 to 9"),
        ([*SUNG, ("raga", 2, None, "Kalyani")], "'Kalyani' are not in line 2"),
        ([("pallavi", 4, 5, "praNava")], "'praNava' are not in line 4"),
        ([("title", 1)], "found no song"),
    ],
)
def test_an_answer_that_points_at_what_is_not_there_is_refused(gemini, marks, why):
    gemini.script = [answer(marks)]
    assert why in failure(refined(gemini))


def test_a_printed_heading_stays_the_label_of_its_section(gemini):
    signed = ("composer", 10, None, "muni")  # a name in a sung line doesn't take it out of the lyric
    gemini.script = [answer([("pallavi", 5, 6), ("anupallavi", 7, 8), ("charanam", 10, 11), signed])]
    record = refined(gemini, f"{HEADER}pallavi\n{PALLAVI}\n\n{ANUPALLAVI}\ncaraNam\n{CHARANAM}")
    assert (kinds(record), texts(record)) == (THREE, WHOLE)
    assert [each.label for each in record.sections] == ["pallavi", None, "caraNam"]


def test_no_answer_adds_a_word_or_loses_the_song(gemini):
    dice, printed = random.Random(7), (HEADER + BARE).split()
    lines = (HEADER + BARE).replace("\n\n", "\n").split("\n")

    def mark():
        line = dice.randint(1, len(lines))
        words = dice.choice([None, None, *lines[line - 1].split()[-2:]])
        return dice.choice(get_args(AnsweredRole)), line, dice.randint(line, len(lines)), words

    gemini.script = [answer([mark() for _ in range(dice.randint(1, 6))]) for _ in range(60)]
    with Extractor(gemini.settings) as extractor:
        for _ in gemini.script:
            records = extractor.extract(document(HEADER + BARE), packaged_rules())
            sung = [word for record in records for text in texts(record) for word in text.split()]
            assert sung and Counter(sung) <= Counter(printed)


def test_the_model_may_find_two_songs_where_the_readers_found_one(gemini):
    gemini.script = [answer([("song", 1), *SUNG[:2], ("song", 8), ("pallavi", 8, 9)])]
    assert list(map(texts, all_refined(gemini))) == [WHOLE[:2], WHOLE[2:]]


def test_a_person_overrules_the_model_line_by_line_and_the_desk_sees_the_same(gemini):
    replies, marks = {}, ["charanam=bhUtAdi"]
    refined(gemini, replies=replies)
    record = refined(gemini, replies=replies, marks=marks)
    assert (kinds(record), texts(record)) == (["PALLAVI", "CHARANAM", "CHARANAM"], WHOLE)
    draft = proofreader(HEADER + BARE).draft.draft
    desk = Proofreader(draft, "file:///krithi", suggested_marks(draft, replies))
    assert kinds(desk.proof(Marking()).records[0]) == THREE
    assert desk.proof(desk.with_requested(Marking(), marks)).records[0].sections == record.sections
    assert len(gemini.requests) == 1


def test_a_song_that_marks_have_settled_is_not_sent(gemini):
    marks = ["pallavi=vAtApi gaNapatiM bhaj", "anupallavi=bhUtAdi", "charanam=purA"]
    record = refined(gemini, marks=marks)
    assert (kinds(record), record.extraction_method, gemini.requests) == (THREE, "TEXT", [])


def test_a_lyric_that_may_not_be_public_is_not_sent(gemini):
    rules = packaged_rules().but(sources=(Source(name="songs.example", tier=5, public=("meaning",)),))
    assert (refined(gemini, rules=rules).extraction_method, gemini.requests) == ("TEXT", [])
    with pytest.raises(Unreadable):
        refined(gemini, PROSE, rules=rules)
    assert gemini.requests == []


def test_lines_that_the_model_leaves_out_are_reported(gemini):
    gemini.script = [answer(SUNG[:2])]
    assert warned(refined(gemini))["left-out"] == CHARANAM


@pytest.mark.parametrize("reply", ["Here you are!", "", answer([("verse", 4)])])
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
    starts = zip(("pallavi", "anupallavi", "charanam"), ("vAtApi", "bhUtAdi", "purA"), strict=True)
    marks = [("title", 1, None, "vAtApi"), *((role, 1, None, words) for role, words in starts)]
    gemini.script = [answer(marks), answer([]), 403]
    record = refined(gemini, PROSE)
    assert (texts(record), record.title) == ([each.replace("\n", " ") for each in WHOLE], "vAtApi")
    for message in ("verse of a song; the model found no song", "Gemini answered 403"):
        with pytest.raises(Unreadable, match=message):
            refined(gemini, "A shopping list")
