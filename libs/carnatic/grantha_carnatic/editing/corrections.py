"""A correction of the lyric follows the words that it corrected, wherever they now stand."""

from collections.abc import Container

from grantha_carnatic.editing.patching import RESPELT, Texts, line_after, patched_lines, patched_words
from grantha_carnatic.editing.places import (
    Applied,
    EditError,
    Place,
    heard,
    is_gone,
    likest,
    numbered,
    place_in,
    refitted,
    replaced,
    texts_in,
    with_a_lyric,
)
from grantha_carnatic.editing.structure.carrying import lyric_of_ragas
from grantha_carnatic.editing.structure.landmarks import found
from grantha_carnatic.editing.structure.passages import with_passages_like
from grantha_carnatic.text.keys import match_key
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.record import SectionText
from grantha_contracts.standing import Edit


def with_text(composition: Composition, edit: Edit, taken: Container[Place]) -> Applied:
    """Applies a correction to the first lyric in its script, primary first, that has the corrected words."""
    before, value = edit.before, edit.value or ""
    try:
        at = found(composition, edit.landmarks[0]) if edit.landmarks else edit.section_order
    except EditError:
        if before or not (places := _supplied(composition, edit)):
            raise
        return composition, places
    if not before:
        return filled(composition, edit.but(section_order=at))
    for variant in texts_in(composition, edit.script, edit.witness_id):
        texts = _texts_of(variant)
        same = [(order, text) for order, text in texts.items() if text in (before, value)]
        if order := likest(same, [before, value], at, 0):
            return _rewritten(composition, variant, {order: value}, edit)
        if patched := patched_lines(texts, before, value) or _respelt(variant, edit, taken):
            return _rewritten(composition, variant, patched, edit)
    raise is_gone(before)


def filled(composition: Composition, edit: Edit) -> Applied:
    """Text for a section that had none never takes the place of another stanza."""
    composition = with_a_lyric(composition, edit.script)
    lyrics, value = texts_in(composition, edit.script, edit.witness_id), edit.value or ""
    variant = next(
        (each for each in lyrics if each.attribution.witness_id in (edit.source_ids or ())[:1]), lyrics[0]
    )
    texts = _texts_of(variant)
    if edit.section_order not in texts:
        order = numbered(composition, edit)
        composition, places = _rewritten(composition, variant, {order: value}, edit)
        return (with_passages_like(composition, value, order) if edit.source_ids else composition), places
    rivals = [(at, text) for at, text in texts.items() if not edit.source_ids or at == edit.section_order]
    if holder := likest(rivals, [value], edit.section_order, RESPELT):
        return _rewritten(composition, variant, {holder: value}, edit)
    raise EditError(f"section {edit.section_order} now has a text of its own")


def _supplied(composition: Composition, edit: Edit) -> tuple[Place, ...]:
    """Where the source itself now gives the stanza that a curator typed into an empty section."""
    lyric, wanted = texts_in(composition, edit.script, edit.witness_id)[0], heard(edit.value or "")
    alike = {each.order for each in composition.sections if each.type == edit.landmarks[0].type}
    holders = [at for at, text in _texts_of(lyric).items() if at in alike and heard(text) == wanted]
    return tuple(place_in(lyric, at) for at in holders[:1])


def _respelt(variant: AttestedVariant, edit: Edit, taken: Container[Place]) -> Texts | None:
    """Words that the curator left alone may be another source's, or not yet accepted, so they stay behind.

    An edit that names no source was stored when a correction replaced the whole section, and still does.
    """
    before, value, texts = edit.before or "", edit.value or "", _texts_of(variant)
    if edit.source_ids is None:
        untouched = [(order, text) for order, text in texts.items() if place_in(variant, order) not in taken]
        order = likest(untouched, [before, value], edit.section_order, RESPELT)
        return {order: value} if order else None
    order = likest(texts.items(), [before, value], edit.section_order, RESPELT)
    is_own = {*edit.source_ids} <= {variant.attribution.witness_id, *variant.other_witness_ids}
    if order and is_own and match_key(texts[order]) == match_key(before):
        return {order: value}
    text = order and patched_words(texts[order], before, value, or_respelt=is_own)
    return {order: text} if order and text else None


def _rewritten(composition: Composition, variant: AttestedVariant, texts: Texts, edit: Edit) -> Applied:
    sections, ragas = {each.section_order: each for each in variant.sections}, composition.ragas
    for order, text in texts.items():
        was, fast_from = sections.get(order), None
        if was and edit.source_ids is None:  # a stored edit keeps the result that it always had
            fast_from = was.madhyamakala_line if was.text.count("\n") == text.count("\n") else None
        elif was:
            fast_from = line_after(was.madhyamakala_line, was.text, text)
            ragas = tuple(
                each.but(line=line_after(each.line, was.text, text) or text.count("\n"))
                if each.section == order and each.line and variant is lyric_of_ragas(composition)
                else each
                for each in ragas
            )
        sections[order] = SectionText(section_order=order, text=text, madhyamakala_line=fast_from)
    changed = refitted(variant, sections.values(), len(composition.sections)).but(
        attribution=variant.attribution.but(curator=edit.signature.author)
    )
    places = tuple(place_in(variant, order) for order in sorted(texts))
    return replaced(composition, variant, changed).but(ragas=ragas), places


def _texts_of(variant: AttestedVariant) -> Texts:
    return {each.section_order: each.text for each in variant.sections}
