import csv
import io
import json

import openpyxl
import pytest
import yaml

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document, Unreadable
from grantha_tables.song_columns import parse_map
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    IN_SCRIPTS,
    LYRIC,
    PALLAVI,
    THREE,
    WHOLE,
    kinds,
    scripts,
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


def as_yaml(rows):
    return "songs.yml", yaml.safe_dump(rows, allow_unicode=True, sort_keys=False).encode()


def read(saved, *mapped):
    return read_document(
        Document(saved[1], f"file:///{saved[0]}", columns=parse_map(mapped)), packaged_rules()
    )


each_format = pytest.mark.parametrize("save", [as_csv, as_workbook, as_json, as_lines, as_yaml])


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
def test_other_columns_are_guessed_at_or_refused_until_they_are_named(save):
    with pytest.raises(Unreadable, match="--map lyric="):
        read(save([{"peru": "vAtApi", "svarupa": "Hamsadhvani", "matalu": "vAtApi gaNapatiM"}]))
    (guessed,) = read(save([{"peru": "vAtApi", "matalu": f"{PALLAVI}\n{ANUPALLAVI}"}]))
    assert (texts(guessed), guessed.confidence_level) == ([f"{PALLAVI}\n{ANUPALLAVI}"], "LOW")
    saved = save([{"peru": "vAtApi", "svarupa": "Hamsadhvani", "matalu": LYRIC}])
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


TELUGU = IN_SCRIPTS["telugu"][1::2]
LABELS = ("pallavi", "anupallavi", "charanam")
BOTH = list(zip(LABELS, WHOLE, TELUGU, strict=True))
IN_TELUGU = "\n".join(IN_SCRIPTS["telugu"])


@pytest.mark.parametrize("save", [as_json, as_yaml])
@pytest.mark.parametrize(
    "song",
    [
        {"meta": {"name": "vAtApi", "ragam": "Todi", "composed_by": "Dikshitar"}, "lyrics": LYRIC},
        {"meta": {"title": "vAtApi", "raga": "Todi", "composer": "Dikshitar"}, "data": {"lyrics": LYRIC}},
        {"title": "vAtApi", "scale": "Todi", "by": "Dikshitar", "artist": {"name": "X"}, "song": LYRIC},
        {"title": "vAtApi", "raga_id": 8, "ragaName": "Todi", "kriti": "Dikshitar", "lyricsHtml": LYRIC},
        {"தலைப்பு": "vAtApi", "ರಾಗ": "Todi", "రచన": "Dikshitar", "साहित्यम्": LYRIC},
        {
            "title": {"en": "vAtApi", "te": "వాతాపి"},
            "raga": {"en": "Todi", "ta": "தோடி"},
            "composer": {"id": "c1", "name": {"en": "Dikshitar"}},
            "lyrics": LYRIC,
        },
        {
            "title": "vAtApi",
            "facts": [{"label": "Raga", "value": "Todi"}, {"label": "Composer", "value": "Dikshitar"}],
            "lyrics": LYRIC,
        },
    ],
)
def test_a_stated_field_is_found_under_nested_and_odd_keys(save, song):
    (record,) = read(save([song]))
    assert (record.title, [each.name for each in record.ragas]) == ("vAtApi", ["Todi"])
    assert (record.composer, texts(record)) == ("Dikshitar", WHOLE)


@pytest.mark.parametrize(
    "lyric",
    [
        {"lyrics": {label: [text.split("\n")] for label, text, _ in BOTH}},
        {"lyrics": {label: text.split("\n") for label, text, _ in BOTH}},
        {"sections": [{"id": "s1", "type": label, "lines": text.split("\n")} for label, text, _ in BOTH]},
        {"lyrics": [{"h": label, "w": text.replace("\n", " <br/> ")} for label, text, _ in BOTH]},
        {"lyrics": [{"label": label[0].upper(), "text": text} for label, text, _ in BOTH]},
        {"anga": [{"name": label, "text": text, "audio": "a.mp3"} for label, text, _ in BOTH]},
        {"pallavi": PALLAVI, "anupallavi": ANUPALLAVI, "charanams": {"1": CHARANAM}},
        {f"{label}_text": text for label, text, _ in BOTH},
    ],
)
def test_a_lyric_may_be_a_list_or_an_object_of_sections(lyric):
    (record,) = read(("a.json", json.dumps({"title": "vAtApi", "raga": "Todi", **lyric}).encode()))
    assert (record.title, kinds(record), texts(record)) == ("vAtApi", THREE, WHOLE)


@pytest.mark.parametrize(
    "rows",
    [
        [{"lyrics": {"english": LYRIC, "telugu": IN_TELUGU}}],
        [{"lyrics": [{"script": "IAST", "text": LYRIC}, {"script": "Telugu", "text": IN_TELUGU}]}],
        [{"versions": {"a": {"lyrics": LYRIC}, "b": {"lyrics": IN_TELUGU}}}],
        [{label: {"en": one, "te": other} for label, one, other in BOTH}],
        [{f"{row[0]}_{code}": row[at] for row in BOTH for at, code in ((1, "en"), (2, "te"))}],
        [{"sections": [{"type": label, "text": one, "telugu": other} for label, one, other in BOTH]}],
        [{"sections": [{"type": label, "lines": [{"x": one, "y": other}]} for label, one, other in BOTH]}],
        [{"script": "Latin", "lyrics": LYRIC}, {"script": "Telugu", "lyrics": IN_TELUGU}],
        [
            {
                "lyrics": LYRIC,
                "matalu": f"పల్లవి\n{TELUGU[0]}\nవారణాస్యం వర ప్రదం శ్రీ\n" + IN_TELUGU.split("\n", 2)[2],
            }
        ],
    ],
)
def test_the_scripts_of_one_song_are_one_song(rows):
    (record,) = read(as_json([{"title": "vAtApi", "raga": "Todi", **row} for row in rows]))
    assert (scripts(record), texts(record), kinds(record)) == (["latin", "telugu"], WHOLE, THREE)
    assert texts(record, "telugu")[1:] == list(TELUGU[1:])


def test_a_meaning_beside_each_section_is_no_lyric():
    said = "I worship the lord of the city, who is the giver of boons."
    sections = [{"type": label, "text": text, "meaning": said} for label, text, _ in BOTH]
    (record,) = read(as_json([{"title": "vAtApi", "sections": sections}]))
    assert texts(record) == WHOLE and said in record.meanings[0].text


@each_format
@pytest.mark.parametrize("is_labelled", [True, False])
def test_rows_that_each_hold_a_line_are_one_song(save, is_labelled):
    labelled = [{"section": label, "line": line} for label, text, _ in BOTH for line in text.split("\n")]
    lines = labelled if is_labelled else [{"line": line} for line in LYRIC.split("\n") if line]
    records = read(save([{"title": title, **line} for title in ("vAtApi", "gaNapati") for line in lines]))
    assert [(each.title, texts(each)) for each in records] == [("vAtApi", WHOLE), ("gaNapati", WHOLE)]


def test_a_row_with_no_names_goes_on_with_the_song_above_it():
    stanzas = zip(("vAtApi", "", ""), LYRIC.split("\n\n"), strict=True)
    (record,) = read(as_workbook([{"title": title, "lyrics": stanza} for title, stanza in stanzas]))
    assert texts(record) == WHOLE


def test_a_table_may_run_down_a_column():
    pairs = {"title": "vAtApi", "raga": "Todi", "lyrics": LYRIC}.items()
    (record,) = read(as_csv([{"field": key, "value": value} for key, value in pairs]))
    assert (record.title, record.ragas[0].name, texts(record)) == ("vAtApi", "Todi", WHOLE)


@each_format
@pytest.mark.parametrize("text", ["TBD", "Lyrics not available", "sAhityam tvaralO vastundi"])
def test_a_placeholder_is_no_lyric(save, text):
    rows = [{"title": title, "raga": "Todi", "lyrics": text} for title in ("kaddanu", "koluva", "enduku")]
    with pytest.raises(Unreadable, match="placeholder"):
        read(save(rows))
    (record,) = read(save([{"title": "vAtApi", "raga": "Todi", "lyrics": LYRIC}, *rows]))
    assert "empty-records" in warned(record)


def test_yaml_keeps_repeated_and_merged_keys():
    sections = "".join(f"  {key}: {json.dumps(it)}\n" for key, it in zip("ABB", WHOLE, strict=True))
    sections = sections.replace("  A:", "  pallavi:").replace("  B:", "  charanam:")
    (record,) = read(("a.yaml", f"usual: &u {{raga: Todi}}\nsong1:\n  <<: *u\n{sections}".encode()))
    assert (record.ragas[0].name, texts(record)) == ("Todi", WHOLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title: a: b", "not valid YAML.*line 1"),
        ("[" * 5000, "nested too deeply|nesting depth"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
    ],
    ids=["invalid", "deep", "aliases"],
)
def test_yaml_that_cannot_be_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(("a.yaml", text.encode()))
