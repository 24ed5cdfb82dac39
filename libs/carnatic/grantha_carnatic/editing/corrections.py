"""A correction of the lyric follows the words that it corrected, wherever they now stand."""

import re
from collections.abc import Container, Iterator
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from grantha_carnatic.editing.places import (
    Applied,
    EditError,
    Place,
    is_gone,
    likest,
    numbered,
    replaced,
    texts_in,
)
from grantha_carnatic.text.keys import match_key
from grantha_carnatic.text.letters import same_letters_at
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.record import SectionText
from grantha_contracts.standing import Edit

Texts = dict[int, str]

_RESPELT = 92
"""A correction still replaces a section this alike. That allows a respelling, but not an added line."""
_NEAR = 16
_FEWEST_LETTERS = 8
"""A shorter line may appear in another stanza by chance."""


def with_text(composition: Composition, edit: Edit, taken: Container[Place]) -> Applied:
    """Applies a correction to the first lyric in its script, primary first, that has the corrected words."""
    before, value = edit.before, edit.value or ""
    for variant in texts_in(composition, edit.script):
        texts = {each.section_order: each.text for each in variant.sections}
        if not before:
            return _rewritten(composition, variant, _filled(composition, texts, edit), edit)
        untouched = {order: text for order, text in texts.items() if _place(variant, order) not in taken}
        same = [(order, text) for order, text in texts.items() if text in (before, value)]
        if order := likest(same, [before, value], edit.section_order, 0):
            return _rewritten(composition, variant, {order: value}, edit)
        if patched := _patched(texts, before, value):
            return _rewritten(composition, variant, patched, edit)
        if order := likest(untouched.items(), [before, value], edit.section_order, _RESPELT):
            return _rewritten(composition, variant, {order: value}, edit)
    raise is_gone(before or value)


def with_disagreements(composition: Composition, places: Container[Place]) -> Composition:
    """Sets `disagrees_at` on each lyric that differs from a curator's correction of another lyric."""
    variants = composition.lyric_variants
    corrected = [
        (v, s.section_order) for v in variants for s in v.sections if _place(v, s.section_order) in places
    ]

    def marked(variant: AttestedVariant) -> AttestedVariant:
        has = {each.section_order for each in variant.sections}
        differing = {
            order
            for other, order in corrected
            if order in has and not same_letters_at(variant, other, order, or_casual=True)
        }
        return variant.but(disagrees_at=tuple(sorted(differing)))

    return composition.but(lyric_variants=tuple(map(marked, variants))) if corrected else composition


def _filled(composition: Composition, texts: Texts, edit: Edit) -> Texts:
    """Text for a section that had none never takes the place of another stanza."""
    value = edit.value or ""
    order = likest(texts.items(), [value], edit.section_order, _RESPELT)
    if order and edit.section_order in texts:
        return {order: value}
    if (order := numbered(composition, edit)) in texts:
        raise EditError(f"section {order} now has a text of its own")
    return {order: value}


def _patched(texts: Texts, before: str, value: str) -> Texts | None:
    """Applies only the corrected lines, for a section that has since been cut, joined or lengthened."""
    patched: Texts = {}
    for old, new in _corrected_lines(before, value):
        words = re.compile(r"(?<!\S)" + r"\s+".join(map(re.escape, old.split())) + r"(?!\S)")
        now = texts | patched
        holders = [order for order, text in now.items() if len(words.findall(text)) == 1]
        holders = [order for order in holders if _has_its_neighbours(texts, order, words, before)]
        if len(old) < _FEWEST_LETTERS or len(holders) != 1:
            return None
        (order,) = holders
        head, tail = words.split(now[order])
        patched[order] = now[order] if new and new in now[order] and old in new else f"{head}{new}{tail}"
    whole = {order: re.sub(r"\n\s*\n", "\n", text).strip() for order, text in patched.items()}
    return whole if all(whole.values()) else None


def _has_its_neighbours(texts: Texts, order: int, words: re.Pattern[str], before: str) -> bool:
    """Stanzas may share a line, so what stood before or after it must still stand there."""
    head, *_, tail = words.split(texts[order]) if words.search(texts[order]) else ("", "")
    was_head, *_, was_tail = words.split(before) if words.search(before) else ("", "")
    sides = [
        (match_key(was_head)[-_NEAR:], match_key(f"{texts.get(order - 1, '')} {head}")[-_NEAR:]),
        (match_key(was_tail)[:_NEAR], match_key(f"{tail} {texts.get(order + 1, '')}")[:_NEAR]),
    ]
    known = [fuzz.partial_ratio(was, now) for was, now in sides if was]
    return not known or max(known) >= _RESPELT


def _corrected_lines(before: str, value: str) -> Iterator[tuple[str, str]]:
    old, new = before.split("\n"), value.split("\n")
    for kind, start, end, its_start, its_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "insert":  # an added line is found by its neighbour
            start, end, its_start, its_end = (
                (start - 1, end, its_start - 1, its_end) if start else (0, 1, its_start, its_end + 1)
            )
        if kind == "replace" and end - start == its_end - its_start:
            yield from zip(old[start:end], new[its_start:its_end], strict=True)
        elif kind != "equal":
            yield "\n".join(old[start:end]), "\n".join(new[its_start:its_end])


def _rewritten(composition: Composition, variant: AttestedVariant, texts: Texts, edit: Edit) -> Applied:
    sections = {each.section_order: each for each in variant.sections}
    for order, text in texts.items():
        was = sections.get(order)
        keeps_its_lines = was and was.text.count("\n") == text.count("\n")
        fast_from = was.madhyamakala_line if was and keeps_its_lines else None
        sections[order] = SectionText(section_order=order, text=text, madhyamakala_line=fast_from)
    changed = variant.but(
        sections=tuple(sections[order] for order in sorted(sections)),
        fits=variant.fits or (len(sections) == len(composition.sections) and not variant.unplaced),
        attribution=variant.attribution.but(curator=edit.signature.author),
    )
    return replaced(composition, variant, changed), tuple(_place(variant, order) for order in sorted(texts))


def _place(variant: AttestedVariant, order: int) -> Place:
    return Place("text", order, variant.script, None if variant.primary else variant.attribution.witness_id)
