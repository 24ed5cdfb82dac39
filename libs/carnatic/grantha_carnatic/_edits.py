"""A curator's edits lie over the sources' record, which stays as it was."""

import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pydantic.alias_generators import to_snake
from rapidfuzz import fuzz

from grantha_carnatic._forms import FORMS, form_named
from grantha_carnatic._keys import match_key
from grantha_contracts.composition import AttestedVariant, Attribution, Composition, NamedRaga
from grantha_contracts.events.judgements import Signature
from grantha_contracts.lore import Lore
from grantha_contracts.record import SectionText
from grantha_contracts.standing import Change, Edit, Standing

_NAMES = ("composer", "tala", "deity")
_SAME_TEXT = 92
"""A source may respell a corrected section. With a line more or less, the correction would undo that."""
_REQUIRED = ("title", "musicalForm", "text")


class EditError(ValueError):
    pass


def as_accepted(basis: Composition, standing: Standing) -> Composition:
    """With the edits, and with the accepted enrichments that still fit and are still needed."""
    composition = with_suggestions(
        edited(basis, standing.edits), standing.enrichment.lore if standing.enrichment else None
    )
    orders = [section.order for section in composition.sections]
    attested = {variant.script for variant in composition.lyric_variants if variant.fits}
    generated = tuple(
        variant
        for variant in (standing.enrichment.lyric_variants if standing.enrichment else ())
        if variant.script not in attested and [text.section_order for text in variant.sections] == orders
    )
    return composition.but(lyric_variants=composition.lyric_variants + generated)


def with_suggestions(composition: Composition, lore: Lore | None) -> Composition:
    """It fills blanks only. What a source or a curator said, even that there is none, stands."""
    if not lore:
        return composition
    provenance, values = dict(composition.provenance), dict[str, object](tags=lore.tags)
    if (deity := lore.deity) and ("deity" not in provenance or composition.deity_id == deity.id):
        values |= {"deity": deity.name, "deity_id": deity.id, "deity_parent_id": deity.parent_id}
        provenance.setdefault("deity", deity.attribution)
    if (temple := lore.temple) and (
        "temple" not in provenance or composition.temple in temple.attribution.evidence
    ):
        values |= {"temple": composition.temple or temple.name, "temple_id": temple.id}
        values["temple_coordinates"] = temple.coordinates
        provenance.setdefault("temple", temple.attribution)
        if temple.place and "templeLocation" not in provenance:
            values["temple_location"], provenance["templeLocation"] = temple.place, temple.attribution
    return composition.but(**values, provenance=provenance)


def edited(composition: Composition, edits: Iterable[Edit], *, strict: bool = False) -> Composition:
    """An edit whose text is gone is passed over, or if `strict` raises EditError."""
    for edit in edits:
        try:
            composition = _APPLY.get(edit.field, _with_value)(composition, edit)
        except EditError as error:
            if strict:
                raise EditError(f"{error}, where a curator edited it; revert that edit first") from error
    return composition


def with_changes(
    basis: Composition, edits: Iterable[Edit], changes: Iterable[Change], signature: Signature
) -> tuple[Edit, ...]:
    """The edits that stand after the changes. Raises EditError for a change that can't be made."""
    standing = list(edits)
    if not (changes := list(changes)):
        raise EditError("the edit changes nothing")
    for change in changes:
        if change.revert:
            if all(edit.place != change.place for edit in standing):
                raise EditError(f"there is no edit of {change.field} to revert")
            standing = [edit for edit in standing if edit.place != change.place]
            continue
        value = _value_of(change)
        made = dict(change) | {"value": value, "before": _value_at(basis, change), "signature": signature}
        anchored = (_renumbered(basis, edit) for edit in standing)
        standing = [*(edit for edit in anchored if edit.place != change.place), Edit(**made)]
    return tuple(standing)


def _renumbered(basis: Composition, edit: Edit) -> Edit:
    """With the number that its section has now, so that a new edit replaces it only if it is of that text."""
    with suppress(EditError):
        if edit.field == "text":
            return edit.but(section_order=_section_for(basis, edit, edit.before))
    return edit


def applies_to(composition: Composition, edit: Edit) -> bool:
    """Whether another krithi's edit means the same here. An edit of a text must find that text."""
    try:
        if edit.field == "text":
            return edit.before in [each.text for each in _leading(composition, edit).sections]
        return edit.field != "school" or bool(_readings_of(composition, edit))
    except EditError:
        return False


def _value_of(change: Change) -> str | None:
    lines = unicodedata.normalize("NFC", change.value or "").splitlines()
    value = ("\n" if change.field == "text" else " ").join(lines).strip()
    if not value and change.field in _REQUIRED:
        raise EditError(f"{change.field} can't be empty")
    if change.field != "musicalForm":
        return value or None
    forms = [*FORMS, "UNESTABLISHED"]
    if form := value.upper() if value.upper() in forms else form_named(value):
        return form
    raise EditError(f"{value!r} is no form; there are {', '.join(forms).lower()}")


def _value_at(composition: Composition, change: Change) -> str | None:
    if change.field == "raga":
        return ", ".join(raga.name for raga in composition.ragas) or None
    if change.field == "school":
        return _readings_of(composition, change)[0].school
    if change.field != "text":
        value: str | None = getattr(composition, to_snake(change.field))
        return value
    order = _section_for(composition, change, None)
    return next((t.text for t in _leading(composition, change).sections if t.section_order == order), None)


def _with_value(composition: Composition, edit: Edit) -> Composition:
    entity_id = edit.entity.id if edit.entity else None
    name, values = "ragas" if edit.field == "raga" else edit.field, dict[str, object]()
    if edit.field == "raga":
        mela = edit.entity.mela if edit.entity else None
        values["ragas"] = (NamedRaga(name=edit.value, id=entity_id, mela=mela),) if edit.value else ()
    else:
        values[to_snake(edit.field)] = edit.value
    if edit.field in _NAMES:
        values[f"{edit.field}_id"] = entity_id
    provenance = composition.provenance | {name: Attribution(curator=edit.signature.author)}
    return composition.but(**values, provenance=provenance)


def _with_text(composition: Composition, edit: Edit) -> Composition:
    order, variant = _section_for(composition, edit, edit.before), _leading(composition, edit)
    texts = {text.section_order: text for text in variant.sections}
    was, lines = texts.get(order), (edit.value or "").count("\n")
    keeps_its_lines = was is not None and was.text.count("\n") == lines
    texts[order] = SectionText(
        section_order=order,
        text=edit.value or "",
        madhyamakala_line=was.madhyamakala_line if was and keeps_its_lines else None,
    )
    changed = variant.but(
        sections=tuple(texts[order] for order in sorted(texts)),
        fits=variant.fits or (len(texts) == len(composition.sections) and not variant.unplaced),
        attribution=variant.attribution.but(curator=edit.signature.author),
    )
    return composition.but(
        lyric_variants=tuple(changed if v is variant else v for v in composition.lyric_variants)
    )


def _with_school(composition: Composition, edit: Edit) -> Composition:
    named = _readings_of(composition, edit)
    return composition.but(
        lyric_variants=tuple(
            v.but(school=edit.value) if v in named else v for v in composition.lyric_variants
        )
    )


_APPLY = {"text": _with_text, "school": _with_school}


def _readings_of(composition: Composition, change: Change) -> list[AttestedVariant]:
    variants = [v for v in composition.lyric_variants if v.attribution.witness_id == change.witness_id]
    if not (change.witness_id and variants):
        raise EditError(f"the krithi has no lyric from the witness {change.witness_id}")
    return variants


def _leading(composition: Composition, change: Change) -> AttestedVariant:
    variants = [variant for variant in composition.lyric_variants if variant.script == change.script]
    if not variants:
        raise EditError(f"no source gives the lyric in {change.script}")
    return max(variants, key=lambda variant: variant.primary)


def _section_for(composition: Composition, change: Change, before: str | None) -> int:
    """An edit follows the text that it replaced, wherever that now stands."""
    if before:
        return _holder(
            _leading(composition, change).sections, (before, change.value or before), change.section_order
        )
    if change.section_order is None:
        raise EditError("say which section the text is of")
    if not 1 <= change.section_order <= len(composition.sections):
        raise EditError(f"there is no section {change.section_order}")
    return change.section_order


def _holder(sections: Sequence[SectionText], wordings: Sequence[str], was_at: int | None) -> int:
    def likeness(section: SectionText) -> float:
        return max(fuzz.ratio(match_key(section.text), match_key(each)) for each in wordings)

    best = max(
        sections,
        key=lambda each: (each.text == wordings[0], likeness(each), each.section_order == was_at),
        default=None,
    )
    if not best or likeness(best) < _SAME_TEXT:
        raise EditError(f"no section has the text “{' '.join(wordings[0].split()[:4])} …” any more")
    return best.section_order
