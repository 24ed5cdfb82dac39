"""The checks that hold a finished record against its document."""

import random

import pytest

from grantha_extractor.formats.document import Document
from services.extractor.tests.reading import damage, layouts
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    IN_SCRIPTS,
    KRITHI,
    LYRIC,
    PALLAVI,
    read,
    read_all,
    warned,
)

OTHER = (
    "pallavi\nmarugElarA O rAghavA\n\ncaraNam\nanni nIvanucu antarangamuna\ntinnagA vetaki telusukoNTinayya\n"
)
THIRD = "pallavi\nbaNTu rIti koluviyyavayya rAma\n\ncaraNam\nrOmAncamanu ghana kancukamu\n"


@pytest.fixture(scope="module")
def songs():
    printed = (layouts.printed(random.Random(seed))[1:] for seed in range(40))
    documents = (
        Document(data if isinstance(data, bytes) else data.encode(), f"file:///{name}")
        for name, data in printed
    )
    return [
        song for document in documents for song in damage.readings(document) if not damage.is_noticed([song])
    ]


def test_the_checks_notice_nineteen_of_twenty_damaged_readings(songs):
    noticed = [damage.noticed(songs, each, random.Random(1)) for each in damage.DAMAGES]
    assert min(map(len, noticed)) > 30
    assert sum(map(sum, noticed)) >= 0.95 * sum(map(len, noticed))


@pytest.mark.parametrize(
    ("text", "code", "quoted"),
    [
        (f"By A. Kavirayar\n{KRITHI}", "missed-field", "By A. Kavirayar"),
        (f"vAtApi gaNapatim\nTala: Adi\nTune: Hamsadhvani\n\n{LYRIC}", "missed-field", "Tune: Hamsadhvani"),
        (f"{KRITHI}muni vara --> muni\n", "not-lyric", "muni vara --> muni"),
        (f"{KRITHI}\n" + "\n".join(IN_SCRIPTS["telugu"]), "uneven-scripts", IN_SCRIPTS["telugu"][-1]),
        (
            f"Title: Lesson 3\nRaga: Hamsadhvani\nTala: Adi\ngaNapatiM Salutation\n\n{LYRIC}",
            "odd-title",
            "gaNapatiM Salutation",
        ),
    ],
)
def test_what_the_record_lacks_or_cannot_have_makes_it_low(text, code, quoted):
    record = read(text)
    assert (record.confidence_level, warned(record).get(code)) == ("LOW", quoted)


def test_a_reader_that_knows_its_site_gets_the_same_checks():
    lyric = f"<p>anupallavi<br>{ANUPALLAVI}</p><p>caraNam<br>{CHARANAM}</p>"
    record = read(
        f"<html><body><p>Song: vAtApi<br>raagam: hamsadhwani</p>{lyric}</body></html>", "karnatik.com"
    )
    assert (record.reader, record.confidence_level, [*warned(record)]) == ("karnatik", "LOW", ["odd-order"])


def test_verse_that_a_note_quotes_raises_no_doubt():
    assert (
        read(
            f"{KRITHI}\nNotes:\nIt recalls the verse of the saint:\n{OTHER.split(chr(10))[4]}"
        ).confidence_level
        != "LOW"
    )


def book(titles, lyrics=(LYRIC, OTHER, THIRD, f"pallavi\n{CHARANAM}\n\ncaraNam\n{PALLAVI}\n")):
    songs = (
        f"{title}\nRaga: Todi\nTala: Adi\n\n{lyric}" for title, lyric in zip(titles, lyrics, strict=False)
    )
    return [[*warned(record)] for record in read_all("\n\n".join(songs))]


def test_the_songs_of_a_book_are_checked_against_each_other():
    assert book(["Song 1", "Song 2", "Song 3", "Song 4"]) == [[], [], [], []]
    assert book(["Title: Kirtanam"] * 3) == [["repeated-title"]] * 3
    assert book(["Song 1", "Song 2", "Song 3"], [LYRIC, OTHER, LYRIC]) == [[], [], ["repeated-lyric"]]
    lyrics = [LYRIC, OTHER, THIRD, f"pallavi\n{CHARANAM}\n", f"pallavi\n{ANUPALLAVI}\n"]
    assert book([f"Song {n}" for n in (1, 2, 3, 4, 6)], lyrics) == [[], [], [], ["numbers-skip"], []]


@pytest.mark.parametrize(
    ("line", "is_lost"),
    [("Close: rOmAncamanu ghana kancukamu", True), ("Mridangam: Palani Subramania Pillai", False)],
)
def test_verse_that_is_left_out_with_its_unknown_label_makes_a_record_low(line, is_lost):
    above = "Bantu riti\nhamsanAdam, dESAdi\nbaNTu rIti koluviyyavayya rAma\nbaTTi nEla kUla jEyu nija"
    record = read(f"{above}\n{line}\nrAma bhaktuDanu mudra biLLayu\nrAma nAmamanu vara khaDgamivi")
    assert line in warned(record)["unplaced-text"]
    assert (record.confidence_level == "LOW", "passed-over" in warned(record)) == (is_lost, is_lost)
