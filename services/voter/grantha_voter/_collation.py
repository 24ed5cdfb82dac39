"""The apparatus: section by section, the words in which the witnesses really differ."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from grantha_carnatic._transliteration import InexactSpelling, detect_scheme
from grantha_contracts.composition import AttestedVariant
from grantha_contracts.proposal import ApparatusEntry, Reading
from grantha_voter._comparison import Comparison, SoundSpan
from grantha_voter._spelling import Spelling
from grantha_voter._wording import Excerpt, Wording, phrase_key


class _Lyric:
    def __init__(self, variant: AttestedVariant) -> None:
        self.witness_id = variant.attribution.witness_id or ""
        self.texts = {section.section_order: section.text for section in variant.sections}

    @cached_property
    def is_casual(self) -> bool:
        try:
            detect_scheme("\n".join(self.texts.values()))
        except InexactSpelling:
            return True
        return False


def collate(variants: Sequence[AttestedVariant]) -> Iterator[ApparatusEntry]:
    """Takes one variant of each witness, best first. A section's base text is that of the first to have it.

    A witness that lacks a whole section has no part in its entries: that is a dissent of the vote.
    """
    lyrics = [_Lyric(variant) for variant in variants]
    language = next((variant.language for variant in variants if variant.language), None)
    pallavi = next((lyric.texts[1] for lyric in lyrics if 1 in lyric.texts), "")
    for order in sorted({order for lyric in lyrics for order in lyric.texts}):
        first, *rest = present = [lyric for lyric in lyrics if order in lyric.texts]
        if others := [
            each for each in rest if phrase_key(each.texts[order]) != phrase_key(first.texts[order])
        ]:
            base, refrain = Wording(first.texts[order]), Wording(pallavi).sounds
            comparisons = {
                other.witness_id: Comparison(
                    base,
                    Wording(other.texts[order]),
                    Spelling(language, first.is_casual or other.is_casual, refrain),
                )
                for other in others
            }
            for span in _joined(span for each in comparisons.values() for span in each.spans()):
                readings = _readings(span, comparisons)
                differing = {witness_id for reading in readings for witness_id in reading.witness_ids}
                agreeing = tuple(each.witness_id for each in present if each.witness_id not in differing)
                yield ApparatusEntry(
                    section_order=order,
                    lemma=Reading(text=base.printed(*span), witness_ids=agreeing),
                    variants=readings,
                    after=base.word_before(span.start) if span.start == span.end else None,
                )


def _readings(span: SoundSpan, comparisons: dict[str, Comparison]) -> tuple[Reading, ...]:
    """Witnesses that only spell a reading differently share it."""
    readers: dict[Excerpt, list[str]] = {}
    for witness_id, comparison in comparisons.items():
        if reading := comparison.reading(span):
            alike = (known for known in readers if comparison.spelling.same(known, reading))
            readers.setdefault(next(alike, reading), []).append(witness_id)
    return tuple(Reading(text=reading.text, witness_ids=tuple(ids)) for reading, ids in readers.items())


def _joined(spans: Iterable[SoundSpan]) -> list[SoundSpan]:
    """Spans that overlap become one. So do an empty span and one that it touches."""
    joined: list[SoundSpan] = []
    for span in sorted(spans):
        last = joined[-1] if joined else None
        if last and span.start < last.end + (span.start == span.end or last.start == last.end):
            joined[-1] = SoundSpan(last.start, max(last.end, span.end))
        else:
            joined.append(span)
    return joined
