"""A table loses nothing, and a small file costs little, whatever its shape."""

import io
import json
import zipfile

import openpyxl
import pytest

from grantha_application.requests.temple_files import TempleFile
from grantha_carnatic.names.reference import Reference
from grantha_tables.manifests import is_manifest, read_manifest
from grantha_tables.spreadsheet import NotATable

URL = "https://example.org/vatapi"
VATAPI = {"title": "vAtApi", "url": URL}
TABLE = {"A1": "title", "B1": "url", "A2": "vAtApi", "B2": URL}


def workbook(cells, markup="", links=()):
    """`markup` follows the sheet's cells. openpyxl itself can't write a large range in little memory."""
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    for place, _ in links:
        book.active[place].hyperlink = URL
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"</sheetData>", f"</sheetData>{markup}".encode())
            for place, span in links:
                part = part.replace(f' ref="{place}"'.encode(), f' ref="{span}"'.encode())
            new.writestr(name, part)
    return file.getvalue()


def merged(span):
    return f'<mergeCells><mergeCell ref="{span}"/></mergeCells>'


def entries(name, data):
    return [row.cells for row in read_manifest(name, data.encode() if isinstance(data, str) else data)]


def test_a_sheet_is_read_to_its_last_column_and_row():
    data = workbook({"A1": "title", "XFD1": "url", "A1048576": "vAtApi", "XFD1048576": URL})
    assert [(row.place, row.cells) for row in read_manifest("a.xlsx", data)] == [("row 1048576", VATAPI)]


def test_a_range_as_large_as_the_sheet_is_not_filled_with_cells():
    assert entries("a.xlsx", workbook(TABLE | {"F1": "composer"}, merged("F1:XFD1048576"))) == [VATAPI]
    assert entries("a.xlsx", workbook(TABLE | {"B2": "open"}, links=[("B2", "B2:XFD1048576")])) == [VATAPI]


def test_a_name_in_a_cell_that_spans_rows_is_each_rows():
    cells = TABLE | {"C1": "composer", "C2": "Dikshitar", "B3": f"{URL}2", "B4": f"{URL}3"}
    found = entries("a.xlsx", workbook(cells, merged("C2:C3")))
    assert [each.get("composer") for each in found] == ["Dikshitar", "Dikshitar", None]


def test_a_formulas_link_and_an_escaped_line_end_are_read():
    cells = TABLE | {"A2": "vAtApi_x000D_\n", "B2": f'=HYPERLINK("{URL}", "open")'}
    assert entries("a.xlsx", workbook(cells)) == [VATAPI]


def test_a_sheet_that_spans_too_many_cells_is_refused_with_the_limit():
    diagonal = {f"{openpyxl.utils.get_column_letter(n)}{n}": "x" for n in range(3, 2400)}
    with pytest.raises(NotATable, match="more than 5,000,000 cells"):
        entries("a.xlsx", workbook(TABLE | diagonal))


def test_a_number_of_any_length_is_read_as_its_digits():
    data = f'[{{"url": "{URL}", "title": {"7" * 5000}}}]'
    assert is_manifest("a.json", data.encode())
    assert entries("a.json", data) == [{"url": URL, "title": "7" * 5000}]


def test_a_long_value_that_every_entry_would_inherit_is_refused_with_the_limit():
    with pytest.raises(NotATable, match="share have more than 5,000 characters"):
        entries("a.json", json.dumps({"url": URL, "composer": "x" * 6000, "entries": [{}, {}]}))


def test_a_long_cell_is_no_unclosed_quotation():
    assert entries("a.csv", f'title,url,notes\nvAtApi,{URL},"{"a note " * 20_000}"\n') == [VATAPI]


def test_an_unclosed_quotation_is_named_by_its_line():
    with pytest.raises(NotATable, match="starts on line 3"):
        entries("a.csv", f'title,url\nvAtApi,{URL}\n"rAma,{URL}\nkRshNa,{URL}\n')


def test_only_a_comment_is_passed_over_for_its_first_character():
    found = entries("a.csv", f"no,title,url\n# to do,a,{URL}\n#12,b,{URL}\n#N/A,c,{URL}\n")
    assert [each["title"] for each in found] == ["b", "c"]


def test_a_row_lists_each_of_its_links():
    found = entries("a.csv", f"title,Link 1,Link 2,File\nvAtApi,{URL},{URL}.pdf,saved\n")
    assert [each["url"] for each in found] == [URL, f"{URL}.pdf"]


def test_a_broken_table_of_lyrics_is_not_taken_for_a_manifest():
    assert not is_manifest("a.csv", b'title,lyrics\na,"vAtApi gaNapatiM\nb,c')


def test_a_table_with_verse_under_an_unknown_name_is_a_manifest_only_if_it_has_links():
    verse = '"vAtApi gaNapatiM\nvAraNAsyaM\nbhUtAdi\nbhUta bhautika"'
    assert not is_manifest("a.csv", f"peru,matalu\nvAtApi,{verse}\n".encode())
    assert is_manifest("a.csv", f"url,matalu\n{URL},{verse}\n".encode())


def test_a_temples_notes_and_lists_are_kept_whole():
    legend = "It is told. " * 500
    temples = TempleFile([], Reference())
    temples.read(f"<html><h1>Aiyarappar at Tiruvaiyaru</h1><p>Legend: {legend}<p>Legend: Again.".encode())
    temples.read(b"name,place,Group 1,Group 2\nAiyarappar,Tiruvaiyaru,Sapta Sthanam,Paadal Petra\n")
    (temple,) = temples.added.values()
    assert (temple.notes, temple.groups) == ({"Legend": f"{legend}Again."}, ("Sapta Sthanam", "Paadal Petra"))
