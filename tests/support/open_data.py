"""What a scholar and a teacher would check of the downloads and the printed sheets."""

import csv
import io
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pymupdf
from lxml import etree

from grantha_carnatic.text.solfa import sign_of
from grantha_contracts.notation import ANGA, AVARTANAM

TEI = {"t": "http://www.tei-c.org/ns/1.0"}
_INK = 0x010203


def faults_of_tei(document, corpus):
    schema = etree.RelaxNG(file=str(corpus / "reference/tei_all.rng"))
    schema.validate(etree.fromstring(document))
    return [f"{each.line}: {each.message}" for each in schema.error_log]


def assert_same_data(lines, sheet, database):
    records = [json.loads(line) for line in lines.splitlines()]
    csv.field_size_limit(10**8)
    rows = list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"), newline="")))
    assert sheet.startswith(b"\xef\xbb\xbf") and [row["id"] for row in rows] == [
        each["id"] for each in records
    ]
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(database)
        assert [json.loads(text) for (text,) in db.execute("SELECT record FROM krithis")] == records
        for record, row in zip(records, rows, strict=True):
            texts = [part["text"] for each in record["lyricVariants"] for part in each["sections"]]
            kept = db.execute("SELECT text FROM lyrics WHERE krithi_id = ? ORDER BY rowid", [record["id"]])
            assert [text for (text,) in kept] == texts
            whole = "".join(row.values())
            said = [
                *texts,
                *(each["text"] for each in record["meanings"]),
                *(r["name"] for r in record["ragas"]),
            ]
            assert all(each in whole for each in filter(None, [*said, record["title"], record["tala"]]))
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values())
            assert max(map(len, row.values())) <= 32_767, "Excel's limit for a cell"


def print_out(page):
    """On A4, with the swaras in an ink of their own. The page must have been opened with `bypass_csp`."""
    page.add_style_tag(content=f".grid b {{ color: #{_INK:06x} }}")
    return pymupdf.open(stream=page.pdf(format="A4", print_background=True))


def swaras_lost(notation, printed):
    """Also those that had to shrink to fit."""
    wanted = Counter(
        letter
        for row in notation.rows
        for swara, units in zip(row.swaras, row.units, strict=True)
        if swara not in (ANGA, AVARTANAM)
        for letter in sign_of(swara, units)
        if letter.isascii() and not letter.isspace()
    )
    spans = (
        span
        for sheet in printed
        for block in sheet.get_text("dict")["blocks"]
        for line in block.get("lines", ())
        for span in line["spans"]
        if span["color"] == _INK and span["size"] > 9 and span["bbox"][2] < sheet.rect.width - 45
    )
    return wanted - Counter("".join(span["text"] for span in spans))
