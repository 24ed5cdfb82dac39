"""Finds the sources whose words an edited meaning keeps, so that it keeps their credit and rights too."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from grantha_contracts.composition import AttestedMeaning, Composition
from grantha_contracts.standing import Edit

_RUN = 4
"""Words in a row. Two people who translate one stanza share few such runs."""
_SHARE, _MANY_RUNS = 0.25, 8
_RETOUCHED = 70
_WORD = re.compile(r"[^\s.,;:!?()“”\"]+")


def with_sources(edits: Iterable[Edit], *records: Composition | None) -> tuple[Edit, ...]:
    """Fills in `source_ids` on each edit of a meaning, while the records still have the sources' words."""
    return tuple(
        edit.but(source_ids=sources_of(edit, *records)) if edit.field == "meaning" else edit for edit in edits
    )


def sources_of(edit: Edit, *records: Composition | None) -> tuple[str, ...] | None:
    """The witnesses whose words the edit keeps. None if it keeps words that no record has any more."""
    if edit.source_ids is not None:
        return edit.source_ids
    found = _witnesses_behind(edit.value or "", records)
    return None if not found and keeps_words_of(edit.value or "", edit.before or "") else found


def traced(meaning: AttestedMeaning, records: Iterable[Composition]) -> AttestedMeaning:
    """A meaning that names no witness, credited also to those in the records whose words it keeps."""
    if meaning.attribution.witness_id or not (found := _witnesses_behind(meaning.text, records)):
        return meaning
    return meaning.but(attribution=meaning.attribution.but(witness_id=found[0]), other_witness_ids=found[1:])


def keeps_words_of(text: str, original: str) -> bool:
    """Whether `text` is `original` corrected, cut down or added to, and not another's own wording."""
    ours, theirs = _runs(text), _runs(original)
    shared = len(ours & theirs)
    if shared and shared >= min(_MANY_RUNS, _SHARE * min(len(ours), len(theirs))):
        return True
    return bool(text and original) and fuzz.ratio(text.casefold(), original.casefold()) >= _RETOUCHED


def _witnesses_behind(text: str, records: Iterable[Composition | None]) -> tuple[str, ...]:
    found = (
        witness_id
        for record in filter(None, records)
        for meaning in record.meanings
        if keeps_words_of(text, meaning.text)
        for witness_id in (meaning.attribution.witness_id, *meaning.other_witness_ids)
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.casefold())
    return {tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)}
