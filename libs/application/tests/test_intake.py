import io
import json

import openpyxl
import pytest

from grantha_application.requests.imports import Intake
from grantha_catalogue.exports.batch_report import as_csv
from grantha_pipeline.urls import canonical_url, document_at
from grantha_runtime.storage.blobs import blob_of

ROWS = [
    ["Krithi", "Raga", "Hyperlink"],
    ["vātāpi gaṇapatim", "haṁsadhvani", "http://guru-guha.blogspot.com/2007/06/vatapi.html"],
    ["rāma, nī", "kharaharapriya", "https://www.karnatik.com/c1001.shtml"],
]
CLEAN = as_csv(ROWS[0], ROWS[1:])


def taken(name, data):
    intake = Intake(blob_of)
    intake.add_upload(name, data.encode() if isinstance(data, str) else data)
    return intake


def plan(name, data):
    intake = taken(name, data)
    assert intake.skipped == []
    return [request.but(place=None) for request in intake.requests]


def workbook(rows, link_column=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active[link_column][1:] if link_column else ():
        cell.hyperlink, cell.value = cell.value, "open"
    book.save(file := io.BytesIO())
    return file.getvalue()


def joined(separator):
    return "\n".join(separator.join(row) for row in ROWS)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("list.csv", joined(";")),
        ("list.tsv", joined("\t")),
        ("list.txt", joined("\t").encode("utf-16")),
        ("LIST.CSV", CLEAN.encode("utf-8-sig")),
        ("list.csv", f"My list of krithis,,\n,,\n{CLEAN}\n,,\n"),
        ("list.csv", CLEAN.replace("Krithi,Raga,Hyperlink", " TITLE ,Ragam,url")),
        ("list.xlsx", workbook([["My list"], [], *ROWS])),
        ("list.xlsx", workbook(ROWS, "C")),
        ("list.json", json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]])),
    ],
    ids=range(9),
)
def test_a_list_gives_one_plan_however_it_is_saved(name, data):
    clean = plan("list.csv", CLEAN)
    assert [(each.listings[0].title, each.listings[0].raga) for each in clean] == [
        tuple(r[:2]) for r in ROWS[1:]
    ]
    assert plan(name, data) == clean


def test_a_duplicate_or_broken_row_is_reported_by_row_and_the_others_go_on():
    more = "again,,https://guru-guha.blogspot.in/2007/06/vatapi.html?m=1#comments\nnone,tODi,\nlocal,,/etc/hosts\n"
    intake = taken("list.csv", CLEAN + more)
    assert len(intake.requests) == 2
    assert [(each.place, each.reason, each.failed) for each in intake.skipped] == [
        ("list.csv, row 4", "a duplicate of list.csv, row 2", False),
        ("list.csv, row 5", "it has no link", True),
        ("list.csv, row 6", "'/etc/hosts' is not an http or https URL", True),
    ]


def test_the_entries_of_one_book_are_one_request_with_their_pages():
    entries = [{"title": "vAtApi", "startPage": 17, "endPage": 18}, {"title": "SrI nAthAdi", "pages": "40"}]
    (request,) = plan("book.json", json.dumps({"url": "https://example.org/a.pdf", "entries": entries}))
    assert request.pages == "17-18,40"
    assert [(each.title, each.pages) for each in request.listings] == [
        ("vAtApi", "17-18"),
        ("SrI nAthAdi", "40"),
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("list.csv", "", "empty"),
        ("list.csv", "Krithi,Raga\na,b", "no header row"),
        ("list.csv", 'Krithi,Hyperlink\n"a,http://example.org/a', "quotation mark"),
        ("list.xls", b"\xd0\xcf\x11\xe0", "Save it as XLSX"),
        ("list.xlsx", workbook(ROWS)[:900], "damaged"),
        ("list.json", "[{", "not valid JSON"),
    ],
    ids=range(6),
)
def test_a_list_that_cannot_be_read_names_the_cause(name, data, cause):
    (skipped,) = taken(name, data).skipped
    assert cause in skipped.reason


def test_a_transcription_is_a_document_and_no_manifest():
    (request,) = plan("typed.json", json.dumps({"source": "book", "title": "a", "lyric": "b"}))
    assert request.upload


def test_a_post_is_one_document_under_all_its_addresses():
    links = [
        "http://x.blogspot.in/a.html",
        "https://x.blogspot.com/a.html?m=1",
        "https://X.blogspot.com/a.html#c",
    ]
    assert len({document_at(canonical_url(link)) for link in links}) == 1


def test_a_report_holds_no_formula():
    assert as_csv(["title"], [["=1+1"], [" @a"], [-1]]).split() == ["title", "'=1+1", "'", "@a", "-1"]


@pytest.mark.parametrize("name", ["dikshitar", "thyagaraja", "syama-sastri"])
def test_every_row_of_a_curators_list_is_accounted_for(corpus, name):
    data = (corpus / f"lists/{name}.csv").read_bytes()
    intake = taken("list.csv", data)
    assert len(intake.requests) + len(intake.skipped) == len(data.strip().splitlines()) - 1
    assert [each for each in intake.skipped if each.failed] == []
