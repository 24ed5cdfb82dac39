"""Edits of what a record says of the whole krithi."""

from difflib import SequenceMatcher

from pydantic.alias_generators import to_snake

from grantha_carnatic.editing.places import Applied, EditError, Place
from grantha_carnatic.editing.tags import listed, tags_in
from grantha_carnatic.names.facts import with_facts
from grantha_carnatic.records.fields import FIELDS
from grantha_carnatic.text.letters import in_latin
from grantha_contracts.composition import AttestedVariant, Attribution, Composition, NamedRaga
from grantha_contracts.standing import Change, Edit

_NAMES = ("composer", "tala", "deity")
INDEPENDENT = frozenset({*(each.json_name for each in FIELDS), "tags"} - {"ragas"})
"""The fields that have nothing to do with the lyric. It makes no difference when their edits are applied."""


def value_of_field(composition: Composition, change: Change) -> str | None:
    if change.field in ("raga", "ragas"):
        return ", ".join(raga.name for raga in composition.ragas) or None
    if change.field == "tags":
        return listed(composition.tags)
    if change.field == "school":
        return _readings_of(composition, change)[0].school
    if change.field == "language":
        return next((each.language for each in composition.lyric_variants if each.language), None)
    value: str | None = getattr(composition, to_snake(change.field))
    return value


def with_field(composition: Composition, edit: Edit) -> Applied:
    name, variants = edit.field, composition.lyric_variants
    values: dict[str, object]
    if name == "school":
        named = _readings_of(composition, edit)
        schooled = tuple(each.but(school=edit.value) if each in named else each for each in variants)
        return composition.but(lyric_variants=schooled), (Place(*edit.place),)
    if name == "language":
        values = {"lyric_variants": tuple(each.but(language=edit.value) for each in variants)}
    elif name == "tags":
        values = {"tags": tags_in(edit.value, edit.signature.author)}
    elif name in ("raga", "ragas"):
        name, values = "ragas", {"ragas": _ragas(composition.ragas, edit)}
    else:
        values = {to_snake(name): edit.value}
    if name == "title":
        values["latin_title"] = in_latin(edit.value)
    if name in _NAMES:
        values[f"{name}_id"] = edit.entity.id if edit.entity else None
    provenance = composition.provenance | {name: Attribution(curator=edit.signature.author)}
    return composition.but(**values, provenance=provenance), (Place(*edit.place),)


def _ragas(stated: tuple[NamedRaga, ...], edit: Edit) -> tuple[NamedRaga, ...]:
    """A raga that is kept or replaced in a ragamalika keeps the place at which it is taken up."""
    entities = edit.entities or ((edit.entity,) if edit.entity else ())
    named = [with_facts(NamedRaga(name=each.name, id=each.id, mela=each.mela), each) for each in entities]
    if len(named) < 2:
        return tuple(named or ([NamedRaga(name=edit.value)] if edit.value else []))
    ids = SequenceMatcher(None, [each.id for each in stated], [each.id for each in named], autojunk=False)
    for kind, start, end, its_start, its_end in ids.get_opcodes():
        for old, at in zip(stated[start:end], range(its_start, its_end), strict=False):
            named[at] = old if kind == "equal" else named[at].but(section=old.section, line=old.line)
    return tuple(raga.but(order=order) for order, raga in enumerate(named, 1))


def _readings_of(composition: Composition, change: Change) -> list[AttestedVariant]:
    variants = [v for v in composition.lyric_variants if v.attribution.witness_id == change.witness_id]
    if not (change.witness_id and variants):
        raise EditError(f"the krithi has no lyric from the witness {change.witness_id}")
    return variants
