import csv
import io
import json

import openpyxl
import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document, Unreadable
from grantha_tables.song_columns import parse_map
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    LYRIC,
    PALLAVI,
    THREE,
    kinds,
    texts,
    warned,
)


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows([rows[0], *(row.values() for row in rows)])
    return "songs.csv", file.getvalue().encode()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for cells in [["Songs for the class"], [*rows[0]], *([*row.values()] for row in rows)]:
        book.active.append(cells)
    book.save(file := io.BytesIO())
    return "songs.xlsx", file.getvalue()


def as_json(rows):
    return "songs.json", json.dumps({"book": {"songs": rows}}).encode()


def as_lines(rows):
    return "songs.jsonl", "\n".join(map(json.dumps, rows)).encode()


def read(saved, *mapped):
    return read_document(
        Document(saved[1], f"file:///{saved[0]}", columns=parse_map(mapped)), packaged_rules()
    )


each_format = pytest.mark.parametrize("save", [as_csv, as_workbook, as_json, as_lines])


@each_format
@pytest.mark.parametrize(
    "lyric",
    [
        {"Sahityam": LYRIC},
        {"IAST": LYRIC},
        {"pallavi": PALLAVI, "Anupallavi": ANUPALLAVI, "charanam_1": CHARANAM},
    ],
)
def test_usual_names_of_columns_are_understood(save, lyric):
    records = read(
        save(
            [{"id": n, "song_name": "vAtApi", "Ragam": raga, **lyric} for n, raga in enumerate(["Todi", "?"])]
        )
    )
    assert [[raga.name for raga in each.ragas] for each in records] == [["Todi"], []]
    assert [(each.title, kinds(each), texts(each)) for each in records] == [
        ("vAtApi", THREE, [PALLAVI, ANUPALLAVI, CHARANAM])
    ] * 2


@each_format
def test_other_columns_are_refused_until_they_are_named(save):
    saved = save([{"peru": "vAtApi", "svarupa": "Hamsadhvani", "matalu": LYRIC}])
    with pytest.raises(Unreadable, match="--map lyric="):
        read(saved)
    (record,) = read(saved, "title=Peru", "raga=svarupa", "lyric=matalu")
    assert (record.title, record.ragas[0].name, kinds(record)) == ("vAtApi", "Hamsadhvani", THREE)


def test_a_record_with_no_lyric_is_named():
    (record,) = read(as_csv([{"title": "vAtApi", "lyrics": LYRIC}, {"title": "baNTu rIti", "lyrics": ""}]))
    assert "empty-records" in warned(record) and "row 3" in record.warnings[-1].message


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (("a.json", b'[{"lyrics": "vAt'), "not valid JSON"),
        (("a.json", b"```json\n[]\n```"), "not valid JSON"),
        (("a.csv", b'title,lyrics\na,"vAt\nb,c'), "quotation mark"),
    ],
)
def test_a_data_set_that_is_broken_is_refused_with_the_cause(saved, cause):
    with pytest.raises(Unreadable, match=cause):
        read(saved)


@each_format
def test_rows_that_each_hold_a_section_are_one_song(save):
    parts = zip(("Pallavi", "Anupallavi", "Charanam"), (PALLAVI, ANUPALLAVI, CHARANAM), strict=True)
    rows = [{"title": "vAtApi", "section": label, "lyrics": text} for label, text in parts]
    assert [texts(each) for each in read(save(rows * 2))] == [[PALLAVI, ANUPALLAVI, CHARANAM]] * 2


@pytest.mark.parametrize(
    "song",
    [
        {"title": "vAtApi", "raga": {"name": "Todi", "mela": 8}, "tala": float("nan"), "lyrics": LYRIC},
        {"name": "Dikshitar", "song": "vAtApi", "meta": {"raga": "Todi"}, "lyrics": LYRIC},
        {
            "raga": "Todi",
            "songs": [
                {"title": "vAtApi", "charanam": CHARANAM, "anupallavi": ANUPALLAVI, "pallavi": PALLAVI}
            ],
        },
    ],
)
def test_a_songs_fields_may_stand_anywhere_around_its_lyric(song):
    (record,) = read(as_json([song]))
    assert (record.title, record.ragas[0].name, record.tala, kinds(record)) == ("vAtApi", "Todi", None, THREE)


def test_a_mapped_column_that_is_not_there_is_named_with_those_that_are():
    with pytest.raises(Unreadable, match="no column 'nope', only title, lyrics"):
        read(as_csv([{"title": "vAtApi", "lyrics": LYRIC}]), "raga=nope")


def test_a_row_that_a_comma_has_cut_is_refused():
    with pytest.raises(Unreadable, match="row 2 has more cells"):
        read(("a.csv", b"title,lyrics\nvAtApi,vAtApi gaNapatiM, bhajEhaM"))


def test_markup_that_is_left_in_a_cell_is_not_its_text():
    (record,) = read(as_csv([{"title": "<b>vAtApi</b>&nbsp;", "lyrics": f"<i>{LYRIC}</i>"}]))
    assert (record.title, texts(record)) == ("vAtApi", [PALLAVI, ANUPALLAVI, CHARANAM])
