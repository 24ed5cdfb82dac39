"""A krithi as text, with the document behind each field."""

import json
from collections.abc import Iterable, Iterator, Sequence

from grantha_application.requests.editing import basis_for, on_the_screen
from grantha_carnatic.records.fields import FIELDS
from grantha_carnatic.records.leading import is_edited_text
from grantha_carnatic.records.titles import heading_of
from grantha_catalogue.queries.catalogue import Krithi
from grantha_catalogue.queries.lineage import MergeOrSplit
from grantha_catalogue.queries.samples import FoundFault
from grantha_cli.inputs import shown
from grantha_cli.terminal import table
from grantha_contracts.composition import AttestedVariant, Attribution, Composition, Difference
from grantha_contracts.proposal import ApparatusEntry, Proposal, Reading
from grantha_contracts.standing import Approval


class Sheet:
    """Witnesses get the sigla A, B, C…, as in a critical edition."""

    def __init__(
        self, composition: Composition, proposal: Proposal | None = None, *, numbers_lines: bool = False
    ) -> None:
        self._numbers_lines = numbers_lines
        self._composition = composition
        self._proposal = proposal
        proposed = proposal.composition.witnesses if proposal else ()
        self._witnesses = {witness.id: witness for witness in (*composition.witnesses, *proposed)}
        self.sigla = {id: chr(65 + n % 26) + str(n // 26 or "") for n, id in enumerate(self._witnesses)}

    def record(self, script: str | None = None) -> Iterator[str]:
        yield from self._fields()
        tags = [
            (tag.category, tag.name, ", ".join(tag.attribution.evidence)) for tag in self._composition.tags
        ]
        yield from _part("Tags", table(tags, indent="  "))
        yield from ("", "Witnesses")
        yield from table(
            [
                (
                    self.sigla[w.id],
                    w.source_name,
                    f"tier {w.source_tier}",
                    w.extraction_method,
                    self._place(w.id),
                    w.id,
                )
                for w in self._witnesses.values()
            ],
            indent="  ",
        )
        for variant in sorted(self._composition.lyric_variants, key=lambda each: not is_edited_text(each)):
            if variant.script == script or (
                not script and (variant.primary or variant.generated or self._numbers_lines)
            ):
                yield from self.lyric(variant)
        for notation in self._composition.notation:
            counts = (
                f"{len(notation.rows)} rows, {notation.avartanams} avartanams, {len(notation.flags)} flagged"
            )
            yield from ("", f"Notation ({counts}), from {self._source(notation.attribution)}")

    def lyric(self, variant: AttestedVariant, note: str = "") -> Iterator[str]:
        marks = ["generated"] * variant.generated + ["does not fit the structure"] * (not variant.fits)
        about = ", ".join(filter(None, [variant.script, variant.language, variant.school, *marks, note]))
        lent = f"; with words from {self._named(variant.other_witness_ids)}" * bool(variant.other_witness_ids)
        yield from ("", f"Lyric ({about}), from {self._source(variant.attribution)}{lent}")
        types = {
            section.order: section.type.lower().replace("_", " ") for section in self._composition.sections
        }
        types |= {
            order: f"{types[order]} (differs from a curator's correction)" for order in variant.disagrees_at
        }
        for part in variant.sections if self._numbers_lines else ():
            if part.madhyamakala_line is not None:
                types[part.section_order] += f" (madhyamakala from line {part.madhyamakala_line + 1})"
        texts = {each.section_order: each.text for each in variant.sections}
        orders = types if self._numbers_lines else texts
        parts = [(f"{order} {types.get(order, '')}", texts.get(order, "")) for order in orders]
        for heading, text in (*parts, *(("unplaced", text) for text in variant.unplaced)):
            yield f"  {heading}"
            for number, line in enumerate(text.split("\n") if text else (), 1):
                yield f"    {number:>2}  {line}" if self._numbers_lines else f"    {line}"
        yield from (f"  The source also reads: {reading.text}" for reading in variant.variant_readings)
        for it in variant.emendations:
            yield f"  Emended in {it.section_order}: {it.edited} ] {it.printed} ({it.reason})"
        if variant.doubtful_words:
            yield f"  In doubt: {', '.join(each.word for each in variant.doubtful_words)}"
        if variant.ill_formed:
            yield f"  No script can have: {', '.join(variant.ill_formed)}"

    def evidence(self, krithi: Krithi) -> Iterator[str]:
        if not (proposal := self._proposal):
            return
        vote = proposal.vote
        yield from ("", f"Vote: {vote.outcome}, {vote.confidence}. {vote.reason}")
        candidates = [
            (
                "*" if each.sections == vote.winner else "",
                " ".join(each.sections),
                self._named(each.witness_ids),
            )
            for each in vote.candidates
        ]
        yield from table(candidates, indent="  ")
        yield from (
            f"  Dissent of {self._named([d.witness_id])} ({d.source_name}): {d.description}"
            for d in vote.dissents
        )
        losers = [
            (a.field, _value(a.value), self._named([a.witness_id]))
            for a in proposal.assertions
            if not a.agrees
        ]
        yield from _part("Also asserted", table(losers, indent="  "))
        yield from _part("Apparatus", [f"  {self._entry(entry)}" for entry in proposal.apparatus])
        matches = [f"  {self._named(m.witness_ids)}: {'; '.join(m.reasons)}" for m in krithi.matches]
        yield from _part("Why these are one krithi", matches)
        duplicates = [f"  {d.krithi_id}: {'; '.join(d.match.reasons)}" for d in proposal.possible_duplicates]
        yield from _part("Possible duplicates", duplicates)
        parts = [(p.name, f"{p.points:g}/{p.out_of:g}", "; ".join(p.notes)) for p in proposal.quality.parts]
        yield from _part(
            f"Quality: {proposal.quality.score:g}, {proposal.quality.grade}", table(parts, indent="  ")
        )

    def _fields(self) -> list[str]:
        fields = self._composition.model_dump(include={each.name for each in FIELDS})
        ragas = (
            r.name + f" or {r.other_name}" * bool(r.other_name) + f" ({r.mela})" * bool(r.mela)
            for r in self._composition.ragas
        )
        fields["ragas"] = ", ".join(dict.fromkeys(ragas))
        fields["sections"] = " ".join(section.type for section in self._composition.sections)
        provenance = self._composition.provenance
        rows = [
            (name, value, self._source(provenance[name]))
            for name, value in fields.items()
            if name in provenance
        ]
        return table(rows, indent="  ")

    def _source(self, attribution: Attribution) -> str:
        parts = [
            attribution.method,
            ", ".join(attribution.evidence),
            attribution.curator and f"curator {attribution.curator}",
        ]
        if witness := self._witnesses.get(attribution.witness_id or ""):
            name = self._place(witness.id).rpartition("/")[2]
            parts.insert(0, f"[{self.sigla[witness.id]}] {witness.source_name}, {name}")
        return "; ".join(filter(None, parts))

    def _place(self, witness_id: str) -> str:
        witness = self._witnesses[witness_id]
        return witness.citation or shown(witness.source_url).rstrip("/") + (
            f" p. {witness.page_range}" if witness.page_range else ""
        )

    def _named(self, witness_ids: Iterable[str]) -> str:
        return " ".join(sorted(self.sigla.get(id, id) for id in witness_ids))

    def _entry(self, entry: ApparatusEntry) -> str:
        def reading(each: Reading) -> str:
            return f"{each.text or 'omits'} {self._named(each.witness_ids)}"

        lemma = entry.lemma.text or (f"after {entry.after}" if entry.after else "at the start")
        variants = " : ".join(
            ("" if entry.lemma.text else "adds ") + reading(each) for each in entry.variants
        )
        return f"{entry.section_order}  {lemma} {self._named(entry.lemma.witness_ids)} ] {variants}"


def krithi_sheet(
    krithi: Krithi, script: str | None = None, faults: Sequence[FoundFault] = ()
) -> Iterator[str]:
    composition, standing = krithi.as_proposed or Composition(title=None), krithi.standing
    yield heading_of(composition)
    revision = f", revision {krithi.revision}" if krithi.state == "published" else ""
    approval = approved(standing.approval if standing else None)
    yield f"{krithi.id}  {krithi.state.replace('_', ' ')}{revision}{approval}"
    for fault in faults:
        found = f"Found wrong by {fault.signature.author}, in sample {fault.sample_id[:8]} ({fault.lot})"
        yield f"{found}: {fault.signature.reason}"
    if standing and standing.review:
        yield f"Waits for review: {'; '.join(standing.review.reasons)}"
        yield from difference_lines(standing.review.differences)
        yield from _which_record(krithi)
    yield ""
    sheet = Sheet(composition, krithi.proposal)
    yield from sheet.record(script)
    if enrichment := krithi.unreviewed_enrichment:
        for variant in enrichment.lyric_variants:
            yield from sheet.lyric(variant, "not reviewed") if variant.script == script else ()
        if enrichment.lyric_variants and not script:
            scripts = ", ".join(variant.script for variant in enrichment.lyric_variants)
            yield from ("", f"Generated and not reviewed: {scripts}. See one with --script.")
        if enrichment.lore and composition != krithi.composition:
            yield from ("", "The tags, and a deity or temple that no source states, are not reviewed.")
        yield from _part("Not generated", [f"  {note}" for note in enrichment.notes])
    yield from sheet.evidence(krithi)


def _which_record(krithi: Krithi) -> Iterator[str]:
    """While a change waits there are two records, whose sections may be numbered differently."""
    if krithi.standing and krithi.standing.accepted and basis_for(krithi) != krithi.standing.accepted:
        record = on_the_screen(krithi)
        sections = (f"{each.order} {each.type.lower()}" for each in (record.sections if record else ()))
        yield "Below is the accepted record. An edit is made on the waiting one, and counts its sections:"
        yield f"  {', '.join(sections)}. `grantha review edits` shows it."


def lineage_lines(links: Sequence[MergeOrSplit]) -> list[str]:
    rows = [
        (link.at.date(), link.kind, link.other_id, link.other_title, link.signature and link.signature.author)
        for link in links
    ]
    return _part("Merges and splits", table(rows, indent="  "))


def approved(approval: Approval | None) -> str:
    if not approval:
        return ""
    return (
        f", accepted {'in bulk ' * approval.is_bulk}by {approval.signature.author}"
        if approval.signature
        else f", by the rule {approval.rule}"
    )


def difference_lines(differences: Iterable[Difference], indent: str = "  ") -> Iterator[str]:
    for difference in differences:
        yield f"{indent}{difference.field}"
        for sign, value in (("-", difference.before), ("+", difference.after)):
            if value is not None:
                yield from (f"{indent}  {sign} {line}" for line in _value(value).split("\n"))


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _part(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *lines] if lines else []
