"""The apparatus: section by section, the words in which the witnesses really differ."""

from collections.abc import Iterable, Iterator, Sequence

from grantha_contracts.composition import AttestedVariant
from grantha_contracts.proposal import ApparatusEntry, Reading

from grantha_voter.comparison import Comparison
from grantha_voter.spelling import same_words
from grantha_voter.wording import Wording, phrase_key, word_key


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
    tamil = any(variant.language == "ta" or variant.script == "tamil" for variant in variants)
    pallavi = next(iter(sections.get(1, {}).values()), "")
    for order, texts in sorted(sections.items()):
        if len(set(map(phrase_key, texts.values()))) > 1:
            yield from _entries(order, texts, Wording(pallavi, word_key).sounds, tamil)


def _entries(order: int, texts: dict[str, str], refrain: str, tamil: bool) -> Iterator[ApparatusEntry]:
    base_text = next(iter(texts.values()))
    base = Wording(base_text, word_key)
    comparisons = {
        witness: Comparison(base, Wording(text, word_key), refrain=refrain, tamil=tamil)
        for witness, text in texts.items()
        if phrase_key(text) != phrase_key(base_text)
    }
    touched = (
        base.words_at(edit.start, edit.end) for each in comparisons.values() for edit in each.departures
    )
    for words in _places(touched):
        readings: dict[tuple[str, str], list[str]] = {}
        for witness, comparison in comparisons.items():
            if reading := comparison.reading(words):
                alike = (known for known in readings if same_words(known[1], reading[1], tamil=tamil))
                readings.setdefault(next(alike, reading), []).append(witness)
        differing = {witness for witnesses in readings.values() for witness in witnesses}
        yield ApparatusEntry(
            section_order=order,
            lemma=Reading(
                text=base.printed(words), witness_ids=tuple(w for w in texts if w not in differing)
            ),
            variants=tuple(Reading(text=text, witness_ids=tuple(who)) for (text, _), who in readings.items()),
            after=base.printed(range(words.start - 1, words.start)) if words.start and not words else None,
        )


def _places(touched: Iterable[range]) -> list[range]:
    """Joins the runs of words that overlap. An empty run, where words are added, joins its neighbour."""
    places: list[range] = []
    for words in sorted(touched, key=lambda words: (words.start, words.stop)):
        last = places[-1] if places else None
        if last is not None and words.start < last.stop + (not words or not last):
            places[-1] = range(last.start, max(last.stop, words.stop))
        else:
            places.append(words)
    return places
