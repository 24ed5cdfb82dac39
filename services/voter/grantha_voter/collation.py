"""The apparatus: section by section, the words in which the witnesses really differ."""

from collections.abc import Iterable, Iterator, Sequence

from grantha_contracts.composition import AttestedVariant
from grantha_contracts.proposal import ApparatusEntry, Reading

from grantha_voter.comparison import Comparison, Span
from grantha_voter.spelling import Spelling
from grantha_voter.wording import Wording, phrase_key


def collate(variants: Sequence[AttestedVariant]) -> Iterator[ApparatusEntry]:
    """Takes one variant of each witness, best first. A section's base text is that of the first to have it.

    A witness that lacks a whole section has no part in its entries: that is a dissent of the vote.
    """
    if len(variants) < 2:
        return
    sections: dict[int, dict[str, str]] = {}
    for variant in variants:
        for section in variant.sections:
            sections.setdefault(section.section_order, {})[variant.attribution.witness_id or ""] = (
                section.text
            )
    for order, texts in sorted(sections.items()):
        if len(set(map(phrase_key, texts.values()))) > 1:
            yield from _entries(order, texts, _spelling(variants))


def _spelling(variants: Sequence[AttestedVariant]) -> Spelling:
    language = next((variant.language for variant in variants if variant.language), None)
    pallavi = next((part.text for each in variants for part in each.sections if part.section_order == 1), "")
    return Spelling(
        "ta" if any(each.script == "tamil" for each in variants) else language, Wording(pallavi).sounds
    )


def _entries(order: int, texts: dict[str, str], spelling: Spelling) -> Iterator[ApparatusEntry]:
    base_text = next(iter(texts.values()))
    base = Wording(base_text)
    comparisons = {
        witness: Comparison(base, Wording(text), spelling)
        for witness, text in texts.items()
        if phrase_key(text) != phrase_key(base_text)
    }
    for span in _joined(span for each in comparisons.values() for span in each.spans()):
        readings: dict[tuple[str, str], list[str]] = {}
        for witness, comparison in comparisons.items():
            if reading := comparison.reading(span):
                alike = (known for known in readings if spelling.same(known[1], reading[1]))
                readings.setdefault(next(alike, reading), []).append(witness)
        differing = {witness for witnesses in readings.values() for witness in witnesses}
        agreeing = tuple(witness for witness in texts if witness not in differing)
        yield ApparatusEntry(
            section_order=order,
            lemma=Reading(text=base.printed(*span), witness_ids=agreeing),
            variants=tuple(Reading(text=text, witness_ids=tuple(who)) for (text, _), who in readings.items()),
            after=base.word_before(span.start) if span.start == span.end else None,
        )


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one. So do an empty span and one that it touches."""
    joined: list[Span] = []
    for span in sorted(spans):
        last = joined[-1] if joined else None
        if last and span.start < last.end + (span.start == span.end or last.start == last.end):
            joined[-1] = Span(last.start, max(last.end, span.end))
        else:
            joined.append(span)
    return joined
