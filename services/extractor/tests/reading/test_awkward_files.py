"""A document loses nothing in silence, and a long run of one mark costs no more than other text."""

import io
import json

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    IN_SCRIPTS,
    KRITHI,
    LYRIC,
    PALLAVI,
    WHOLE,
    scripts,
    texts,
    warned,
)
from services.extractor.tests.reading.test_data_sets import as_csv, as_json, as_workbook, each_format, read


@each_format
def test_a_lyric_is_found_past_many_columns_and_beside_a_long_cell(save):
    others = {f"remark {number}": "x" for number in range(3000)}
    (record,) = read(save([{"title": "vAtApi", **others, "story": "long " * 28_000, "lyrics": LYRIC}]))
    assert texts(record) == WHOLE


def test_a_number_of_any_length_does_not_stop_a_data_set():
    (record,) = read(("a.json", f'[{{"id": {"7" * 5000}, "lyrics": {json.dumps(LYRIC)}}}]'.encode()))
    assert texts(record) == WHOLE


@pytest.mark.parametrize("save", [as_csv, as_json])
def test_a_column_or_key_that_comes_twice_keeps_both_values(save):
    name, data = save([{"title": "vAtApi", "pallavi": PALLAVI, "charanam": ANUPALLAVI, "AGAIN": CHARANAM}])
    (record,) = read((name, data.replace(b"AGAIN", b"charanam")))
    assert texts(record) == WHOLE


def test_a_transcription_with_a_field_twice_is_refused():
    typed = b'{"source": "a-book", "citation": "A book", "title": "a", "lyric": "rAma", "lyric": "kRshNa"}'
    with pytest.raises(Unreadable, match="lyric twice"):
        read(("a.json", typed))


def test_columns_that_sound_alike_in_two_scripts_are_both_kept():
    columns = {script: "\n".join(IN_SCRIPTS[script][:4]) for script in ("telugu", "kannada")}
    (record,) = read(as_workbook([{"title": "vAtApi", **columns}]))
    assert sorted(scripts(record)) == ["kannada", "telugu"]


def test_a_json_record_with_no_key_for_its_lyric_is_named():
    (record,) = read(as_json([{"title": "vAtApi", "lyrics": LYRIC}, {"title": "baNTu rIti", "words": "x"}]))
    assert record.warnings[-1].message.endswith("song 2")


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_control_characters_and_colour_codes_leave_nothing_in_a_lyric(name):
    (record,) = read((name, KRITHI.replace("kumbha", "\x1b[32mkumbha\x1b[0m\0").encode()))
    assert texts(record) == WHOLE


@pytest.mark.parametrize(
    "saved",
    [
        ("a.md", f"---\ntitle: vAtApi\nraga: [Todi, Kalyani]\n---\n{LYRIC}".encode()),
        as_json([{"title": "vAtApi", "raga": ["Todi", "Kalyani"], "lyrics": LYRIC}]),
    ],
)
def test_a_list_of_ragas_is_kept_whole(saved):
    (record,) = read(saved)
    assert [raga.name for raga in record.ragas] == ["Todi", "Kalyani"]


@pytest.mark.parametrize("text", [f"{KRITHI}\n{'> ' * 50}rAma", f"+++\na = {'[' * 5000}\n+++\n{KRITHI}"])
def test_markdown_that_is_nested_too_deeply_is_refused(text):
    with pytest.raises(Unreadable, match="nested"):
        read(("a.md", text.encode()))


@pytest.mark.parametrize(
    ("name", "mark"), [("a.md", "{{"), ("a.md", "{%"), ("a.txt", "|"), ("a.txt", "1"), ("a.itx", "\\title{")]
)
def test_a_long_run_of_one_mark_leaves_the_song_readable(name, mark):
    (record,) = read((name, f"{KRITHI}\nNotes\n{mark * (100_000 // len(mark))}z".encode()))
    assert texts(record) == WHOLE


def test_small_markdown_tables_that_would_be_filled_with_empty_cells_are_refused():
    table = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 250 + "\n"
    with pytest.raises(Unreadable, match="more than 50,000 cells"):
        read(("a.md", (table * 5).encode()))


def test_a_broken_byte_in_a_lyric_is_reported_and_garbles_nothing_else():
    (record,) = read(("a.txt", "\n".join(IN_SCRIPTS["telugu"]).encode()[:-1]))
    assert texts(record, "telugu")[-1] == IN_SCRIPTS["telugu"][-1][:-1] + "\ufffd"
    assert "characters-lost" in warned(record)


def test_a_header_line_too_long_to_be_read_is_reported():
    (record,) = read(("a.txt", KRITHI.replace("Tala: Adi", f"Tala: Adi, {'rAma kRshNa ' * 1000}").encode()))
    assert record.confidence_level == "LOW" and "rAma kRshNa" in warned(record)["passed-over"]


def test_a_word_footnote_is_a_variant_reading_of_its_own_song():
    word = docx.Document()
    paragraphs = [word.add_paragraph(line) for line in f"{KRITHI}\n\n{KRITHI}".split("\n")]
    marked = [each for each in paragraphs if each.text == "bhUtAdi saMsEvita caraNaM"][1]
    marked.add_run()._r.append(parse_xml(f'<w:footnoteReference {nsdecls("w")} w:id="1"/>'))
    note = '<w:footnote w:id="1"><w:p><w:r><w:t>SaraNaM</w:t></w:r></w:p></w:footnote>'
    markup = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, markup, word.part.package)
    word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    word.save(file := io.BytesIO())
    first, second = read(("a.docx", file.getvalue()))
    assert not first.variant_readings
    assert [(each.lemma, each.text, each.section_order) for each in second.variant_readings] == [
        ("caraNaM", "SaraNaM", 2)
    ]
