"""The canon as a TEI P5 corpus: a document for each krithi, with its witnesses and apparatus."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

from lxml import etree

from grantha_carnatic.collation.apparatus import apparatus_of
from grantha_carnatic.records.leading import is_edited_text
from grantha_carnatic.text.scripts import language_tag
from grantha_carnatic.text.solfa import as_written
from grantha_catalogue.queries.canon import CanonEntry
from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.proposal import ApparatusEntry

_TEI, _XML = "http://www.tei-c.org/ns/1.0", "{http://www.w3.org/XML/1998/namespace}"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PUBLISHER = "Sangeetha Grantha"
Node = etree._Element


def write_tei(entries: Iterable[CanonEntry], file: BinaryIO) -> None:
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<teiCorpus xmlns="{_TEI}">\n'.encode())
    title = _e("title", "The canon of Carnatic compositions")
    file.write(_bytes(_header([title], [], [_e("p", "Each text names its own.")])))
    documents = (_Document(each).node() for each in entries)
    first = next(documents, None)
    file.write(_bytes(_e("text", _e("body", _e("p", "Nothing is published."))) if first is None else first))
    file.writelines(map(_bytes, documents))
    file.write(b"</teiCorpus>\n")


class _Document:
    def __init__(self, entry: CanonEntry) -> None:
        event = entry.published
        self._event, self._entry, self._record = event, entry, event.composition
        self._ids = {each.id: f"k-{event.krithi_id}-w{n}" for n, each in enumerate(self._record.witnesses, 1)}

    def node(self) -> Node:
        event, record = self._event, self._record
        titles = [_e("title", record.uniform_title, type="uniform")] if record.uniform_title else []
        titles += [_e("title", record.title or "Untitled")]
        titles += [
            _e("title", each, type="alt") for each in (record.latin_title, record.alternate_title) if each
        ]
        titles += [_e("author", record.composer, key=record.composer_id)] if record.composer else []
        numbers = {"id": event.krithi_id, "revision": event.revision, "assurance": event.assurance}
        published = [
            *(_e("idno", str(value), type=name) for name, value in numbers.items()),
            _e("date", when=self._entry.at.date().isoformat()),
        ]
        header = _header(titles, published, [_e("listWit", *self._witnesses())])
        if terms := list(_terms(record)):
            header.append(_e("profileDesc", _e("textClass", _e("keywords", *terms))))
        divisions = list(self._divisions()) or [_e("p", "Its text may not be shown.")]
        return _e("TEI", header, _e("text", _e("body", *divisions)), id=f"k-{event.krithi_id}")

    def _witnesses(self) -> Iterator[Node]:
        for each in self._record.witnesses:
            parts = [_e("title", each.source_name), _e("idno", each.citation or each.source_url)]
            parts += [_e("biblScope", each.page_range, unit="page")] if each.page_range else []
            if credit := self._entry.credits.get(each.source_name):
                parts.append(_e("note", credit, type="credit"))
            yield _e("witness", _e("bibl", *parts), id=self._ids[each.id])

    def _divisions(self) -> Iterator[Node]:
        record = self._record
        for variant in sorted(record.lyric_variants, key=lambda each: not is_edited_text(each)):
            kind = "generated" if variant.generated else "attested"
            stanzas = self._stanzas(
                variant, apparatus_of(record) if variant is record.lyric_variants[0] else []
            )
            yield _e(
                "div",
                *stanzas,
                type="lyric",
                subtype=kind,
                lang=language_tag(variant),
                source=self._by(variant.attribution, *variant.other_witness_ids),
            )
        if record.meanings:
            said = (
                _e("p", each.text, n=each.section_order, source=self._by(each.attribution))
                for each in record.meanings
            )
            yield _e("div", *said, type="meaning")
        for sheet in record.notation:
            rows = ((row, *as_written(row)) for row in sheet.rows)
            lines = (
                _e(
                    "ab",
                    _e("seg", swaras, type="swaras"),
                    " ",
                    _e("seg", sung, type="syllables"),
                    n=row.section_order,
                )
                for row, swaras, sung in rows
            )
            yield _e("div", *lines, type="notation", source=self._by(sheet.attribution))

    def _stanzas(self, variant: AttestedVariant, apparatus: Sequence[ApparatusEntry]) -> Iterator[Node]:
        """An entry stands in its line, or after its stanza if it spans lines or adds words."""
        types = {each.order: each.type.lower() for each in self._record.sections}
        for section in variant.sections:
            waiting = [each for each in apparatus if each.section_order == section.section_order]
            lines = [
                _e("l", *self._with_entries(line, waiting, section.text)) for line in section.text.split("\n")
            ]
            notes = [
                _e("note", each.text, type="variant")
                for each in variant.variant_readings
                if each.section_order == section.section_order
            ]
            notes += [
                _e(
                    "note",
                    _e("choice", _e("sic", it.printed), _e("corr", it.edited)),
                    type="emendation",
                    n=it.reason,
                )
                for it in variant.emendations
                if it.section_order == section.section_order
            ]
            yield _e(
                "lg",
                *lines,
                *map(self._app, waiting),
                *notes,
                type=types.get(section.section_order),
                n=section.section_order,
            )

    def _with_entries(self, line: str, waiting: list[ApparatusEntry], stanza: str) -> Iterator[str | Node]:
        for entry in list(waiting):
            lemma = entry.lemma.text.strip("…")
            if lemma and stanza.count(lemma) == 1 and lemma in line:
                before, _, line = line.partition(lemma)
                waiting.remove(entry)
                yield from (before, self._app(entry, lemma))
        yield line

    def _app(self, entry: ApparatusEntry, in_line: str | None = None) -> Node:
        lemma = _e("lem", in_line or entry.lemma.text, wit=self._pointers(entry.lemma.witness_ids))
        readings = (_e("rdg", each.text, wit=self._pointers(each.witness_ids)) for each in entry.variants)
        after = [_e("note", f"after {entry.after}")] if entry.after else []
        return _e("app", lemma, *readings, *after, loc=None if in_line else str(entry.section_order))

    def _by(self, attribution: Attribution, *others: str) -> str | None:
        return self._pointers([attribution.witness_id or "", *others])

    def _pointers(self, witness_ids: Iterable[str]) -> str | None:
        return " ".join(f"#{self._ids[each]}" for each in witness_ids if each in self._ids) or None


def _terms(record: Composition) -> Iterator[Node]:
    ragas = {name: each.id for each in record.ragas for name in (each.name, each.other_name) if name}
    yield from (_e("term", name, type="raga", key=raga_id) for name, raga_id in ragas.items())
    named: Mapping[str, str | None] = {"tala": record.tala, "deity": record.deity, "temple": record.temple}
    yield from (_e("term", value, type=name) for name, value in named.items() if value)
    yield from (_e("term", each.name, type=each.category) for each in record.tags)


def _header(titles: list[Node], published: list[Node], sources: list[Node]) -> Node:
    publication = _e("publicationStmt", _e("publisher", _PUBLISHER), *published)
    return _e("teiHeader", _e("fileDesc", _e("titleStmt", *titles), publication, _e("sourceDesc", *sources)))


def _e(tag: str, /, *children: str | Node, **attributes: Any) -> Node:
    """An element. It needs no namespace, because the corpus declares TEI's as the default."""
    node = etree.Element(tag)
    for name, value in attributes.items():
        if value is not None:
            node.set(_XML * (name in ("id", "lang")) + name, _NOT_IN_XML.sub("\ufffd", str(value)))
    for child in children:
        if not isinstance(child, str):
            node.append(child)
        elif len(node):
            node[-1].tail = (node[-1].tail or "") + _NOT_IN_XML.sub("\ufffd", child)
        else:
            node.text = (node.text or "") + _NOT_IN_XML.sub("\ufffd", child)
    return node


def _bytes(node: Node) -> bytes:
    for line in node.iter("l"):
        line.text = line.text or ""  # or the printer would indent within it
    return etree.tostring(node, encoding="utf-8", pretty_print=True)
