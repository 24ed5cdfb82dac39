"""Notes a section by its words, and finds it again in a record that may be numbered otherwise."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from grantha_carnatic.editing.patching import RESPELT
from grantha_carnatic.editing.places import EditError, heard, is_gone
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.standing import Landmark

_SAME_STANZA = 75
"""A stanza that has gained or lost a line is still this alike. It must then open with the same words."""
_OPENING = 12


def landmark_of(
    record: Composition,
    order: int,
    lyric: AttestedVariant | None = None,
    words: tuple[int, int] | None = None,
) -> Landmark:
    """It quotes `lyric` if that has the section, else the first lyric that does."""
    lyrics = [*filter(None, [lyric]), *record.lyric_variants]
    kind = record.sections[order - 1].type
    for at in sorted(range(1, len(record.sections) + 1), key=lambda at: (abs(at - order), at)):
        for each in lyrics:
            if text := text_at(each, at):
                scores = _scores([each], text, 0)
                copies = [other for other, score in scores.items() if score == 100]
                return Landmark(
                    text=text,
                    witness_id=each.attribution.witness_id,
                    script=each.script,
                    words=words,
                    copies=len(copies),
                    earlier_copies=copies.index(at),
                    rival=max((score for score in scores.values() if score < 100), default=0),
                    offset=order - at,
                    type=None if at == order else kind,
                )
    return Landmark(offset=order, type=kind)


def found(record: Composition, landmark: Landmark, *, exactly: bool = False) -> int:
    """The section's number in this record. With `exactly`, it may not have gained or lost a line."""
    lyrics = [
        each
        for each in record.lyric_variants
        if (each.attribution.witness_id, each.script) == (landmark.witness_id, landmark.script)
    ] or list(record.lyric_variants)
    at = _quoted(lyrics, landmark, RESPELT if exactly else _SAME_STANZA) if landmark.text else 0
    if not landmark.type:
        return at
    order = at + landmark.offset
    way = [each for each in range(min(at, order), max(at, order) + 1) if each != at]
    lyrics = list(record.lyric_variants) if exactly else lyrics
    is_there = 1 <= order <= len(record.sections) and record.sections[order - 1].type == landmark.type
    if not is_there or any(text_at(each, between) for each in lyrics for between in way):
        raise EditError(f"the record has no empty {landmark.type.lower().replace('_', ' ')} there")
    return order


def _quoted(lyrics: Iterable[AttestedVariant], landmark: Landmark, least: float) -> int:
    """Stanzas may be alike or repeated, so a match counts only if it can't be one of the others."""
    text = landmark.text or ""
    scores = _scores(lyrics, text, least)
    best = max(scores.values(), default=0)
    matches = [order for order, score in scores.items() if score == best]
    if best <= landmark.rival:
        raise is_gone(text)
    if len(matches) != landmark.copies:
        raise EditError(f"its stanza now occurs {len(matches)} times, not {landmark.copies}")
    return matches[landmark.earlier_copies]


def _scores(lyrics: Iterable[AttestedVariant], text: str, least: float) -> dict[int, float]:
    wanted, scores = heard(text), dict[int, float]()
    for lyric in lyrics:
        for part in lyric.sections:
            sounds = heard(part.text)
            score = round(fuzz.ratio(sounds, wanted, score_cutoff=max(least, _SAME_STANZA)), 2)
            if score and (
                score >= RESPELT or fuzz.ratio(sounds[:_OPENING], wanted[:_OPENING]) > _SAME_STANZA
            ):
                scores[part.section_order] = max(score, scores.get(part.section_order, 0))
    return dict(sorted(scores.items()))
