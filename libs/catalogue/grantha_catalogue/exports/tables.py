"""The canon as rows: one sheet for a spreadsheet, or the tables of a SQLite database."""

import csv
import io
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import BinaryIO, get_args

from grantha_carnatic.records.fields import raga_names
from grantha_carnatic.records.leading import in_reading_order
from grantha_carnatic.text.solfa import as_written
from grantha_catalogue.exports.batch_report import inert
from grantha_catalogue.exports.lines import entry_line
from grantha_catalogue.queries.canon import CanonEntry
from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.record import Script

_FIELDS = """title latin_title alternate_title composer composer_id composer_doubt musical_form tala tala_id
    deity deity_id temple temple_location""".split()
_HEAD = ["id", "revision", "published_at", "assurance", "corroborated", *_FIELDS]
_TEXTS = ["ragas", "language", "tags", "sections", *get_args(Script), "generated_scripts", "other_texts"]
_COLUMNS = [*_HEAD, *_TEXTS, "meanings", "notation", "sources", "provenance", "credits"]
_COLUMNS += ["uniform_title", "emendations"]
_TABLES = {
    "krithis": [*_HEAD, "record", "uniform_title"],
    "ragas": "krithi_id position raga_id name mela arohanam avarohanam section".split(),
    "sections": "krithi_id section type label".split(),
    "lyrics": "krithi_id variant script language witness_id is_primary is_generated section text".split(),
    "emendations": "krithi_id section printed edited reason".split(),
    "meanings": "krithi_id section language witness_id text".split(),
    "notation": "krithi_id witness_id position section swaras syllables".split(),
    "tags": "krithi_id category name".split(),
    "witnesses": "krithi_id id source tier document pages citation checksum credit".split(),
}


def write_csv(entries: Iterable[CanonEntry], file: BinaryIO) -> None:
    """The byte order mark tells Excel that it is UTF-8."""
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    sheet = csv.writer(text)
    sheet.writerow(_COLUMNS)
    sheet.writerows([inert(cell) for cell in (*_head(entry), *_cells(entry))] for entry in entries)
    text.detach()


def write_sqlite(entries: Iterable[CanonEntry], file: BinaryIO) -> None:
    with closing(sqlite3.connect(":memory:")) as db:
        for table, columns in _TABLES.items():
            db.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            db.execute(f"CREATE INDEX {table}_by_krithi ON {table} ({columns[0]})")
        for entry in entries:
            for table, row in _rows(entry):
                db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        db.commit()
        file.write(db.serialize())


def _head(entry: CanonEntry) -> list[object]:
    event = entry.published
    fields = (getattr(event.composition, name) for name in _FIELDS)
    return [
        event.krithi_id,
        event.revision,
        entry.at.isoformat(),
        event.assurance,
        event.corroborated,
        *fields,
    ]


def _rows(entry: CanonEntry) -> Iterator[tuple[str, Sequence[object]]]:
    key, record = entry.event.krithi_id, entry.published.composition
    yield "krithis", [*_head(entry), entry_line(entry), record.uniform_title]
    for r in record.ragas:
        yield "ragas", [key, r.order, r.id, r.name, r.mela, r.arohanam, r.avarohanam, r.section]
    yield from (("sections", [key, each.order, each.type, each.label]) for each in record.sections)
    for number, v in enumerate(record.lyric_variants, 1):
        about = [key, number, v.script, v.language, v.attribution.witness_id, v.primary, v.generated]
        yield from (("lyrics", [*about, each.section_order, each.text]) for each in v.sections)
        yield from (
            ("emendations", [key, e.section_order, e.printed, e.edited, e.reason]) for e in v.emendations
        )
    for m in record.meanings:
        yield "meanings", [key, m.section_order, m.language, m.attribution.witness_id, m.text]
    for sheet in record.notation:
        for number, row in enumerate(sheet.rows, 1):
            yield "notation", [key, sheet.attribution.witness_id, number, row.section_order, *as_written(row)]
    yield from (("tags", [key, each.category, each.name]) for each in record.tags)
    for w in record.witnesses:
        place = [w.source_url, w.page_range, w.citation, w.checksum]
        yield "witnesses", [key, w.id, w.source_name, w.source_tier, *place, entry.credits.get(w.source_name)]


def _cells(entry: CanonEntry) -> list[object]:
    record = entry.published.composition
    ranked = in_reading_order(record.lyric_variants)
    best = {each.script: each for each in reversed(ranked) if each.primary or each.generated}
    best = dict(sorted(best.items(), key=lambda each: get_args(Script).index(each[0])))
    others = [each for each in record.lyric_variants if each is not best.get(each.script)]
    return [
        "; ".join(raga_names(record)),
        next((each.language for each in record.lyric_variants if each.language), None),
        "; ".join(tag.name for tag in record.tags),
        "; ".join(each.type for each in record.sections),
        *(_lyric(best[script]) if script in best else None for script in get_args(Script)),
        "; ".join(script for script, each in best.items() if each.generated),
        "\n\n".join(f"[{_by(record, each.attribution)}]\n{_lyric(each)}" for each in others),
        "\n\n".join(f"[{_by(record, each.attribution)}]\n{each.text}" for each in record.meanings),
        "\n\n".join(
            "\n".join(
                [
                    f"[{_by(record, sheet.attribution)}]",
                    *(line for row in sheet.rows for line in as_written(row)),
                ]
            )
            for sheet in record.notation
        ),
        "\n".join(
            " ".join(filter(None, [w.source_name, w.citation or w.source_url, w.page_range]))
            for w in record.witnesses
        ),
        "; ".join(f"{name}: {_by(record, by)}" for name, by in sorted(record.provenance.items())),
        "\n".join(entry.credits.values()),
        record.uniform_title,
        "\n".join(f"{e.edited} ] {e.printed} ({e.reason})" for each in ranked for e in each.emendations),
    ]


def _lyric(variant: AttestedVariant) -> str:
    return "\n\n".join(each.text for each in variant.sections)


def _by(record: Composition, by: Attribution) -> str:
    source = next((each.source_name for each in record.witnesses if each.id == by.witness_id), None)
    return ", ".join(filter(None, [source, by.method, by.curator and "a curator"]))
