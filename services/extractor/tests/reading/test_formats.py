import hashlib
import io
import random
import zipfile

import docx
import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extraction import read as read_with
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.reading.helpers import (
    CHARANAM,
    KRITHI,
    PALLAVI,
    WHOLE,
    document,
    read,
    texts,
)


def saved(word):
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def word_file(text=KRITHI):
    word = docx.Document()
    for line in text.split("\n"):
        word.add_paragraph(line)
    return saved(word)


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def test_a_record_names_its_document_and_its_reader():
    record = read(KRITHI, "karnatik.com")
    assert (record.source_url, record.source_name, record.source_tier) == (
        "file:///lyrics/krithi",
        "karnatik.com",
        4,
    )
    assert record.checksum == hashlib.sha256(KRITHI.encode()).hexdigest()
    assert (record.extraction_method, record.reader, record.reader_version) == ("TEXT", "text", "3")
    assert (record.confidence_level, record.page_range) == ("MEDIUM", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \t\n", "\n\n"])
def test_text_reads_alike_however_it_was_saved(encoding, newline):
    data = KRITHI.replace("bhajEhaM", "bhajé’haM").replace("\n", newline).encode(encoding)
    assert texts(read(data)) == [text.replace("bhajEhaM", "bhajé’haM") for text in WHOLE]


def test_a_word_document_is_read_with_its_tables_line_breaks_and_split_runs():
    word = docx.Document()
    word.add_paragraph("Concert notes")
    word.add_heading("Vatapi", 1)
    for cell, text in zip(word.add_table(2, 2)._cells, ("Raga", "Hamsadhvani", "Tala", "Adi"), strict=True):
        cell.text = text
    heading = word.add_paragraph()
    heading.add_run("Pal").bold = True
    heading.add_run("lavi")
    word.add_paragraph(PALLAVI).add_run(" 1").font.superscript = True
    word.add_table(1, 1).cell(0, 0).text = f"Charanam\n{CHARANAM}"
    record = read(saved(word))
    assert (record.title, record.ragas[0].name, record.tala) == ("Vatapi", "Hamsadhvani", "Adi")
    assert (record.extraction_method, texts(record)) == ("DOCX", [PALLAVI, CHARANAM])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"<html><body></body></html>", "no composition"),
        (b"Minutes of the meeting\nThe raga of the month is to be chosen by the members.", "no composition"),
        (
            b"Todi\nRaga: Todi\nIt is the eighth of the parent scales, and is sung at any hour.",
            "no composition",
        ),
        (b"title,raga,tala\nVatapi,Hamsadhvani,Adi\nNagumomu,Abheri,Adi", "no composition"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), r"old Word \.doc.*--convert-to docx"),
        (b"{\\rtf1 pallavi}", "RTF"),
        (word_file()[:2000], "truncated or damaged"),
        (zipped("word/document.xml", "<broken"), "truncated or damaged"),
        (zipped("a.txt", KRITHI), "no Word document"),
        (b"GIF89a" + bytes(500), "image/gif"),
        (random.Random(1).randbytes(5000), "no known format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("data", "limit"), [(KRITHI, "max_text_bytes"), (word_file(), "max_unzipped_bytes")], ids=["text", "docx"]
)
def test_past_a_limit_the_refusal_names_the_setting(data, limit):
    with pytest.raises(Unreadable, match=f"past the limit of 100 .GRANTHA_{limit.upper()}"):
        read_with(document(data), packaged_rules(), ExtractorSettings(**{limit: 100}))
