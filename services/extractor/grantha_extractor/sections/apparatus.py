"""What a source prints about a lyric: its meanings and its other readings."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

from grantha_carnatic.meanings.gathering import Printed, gathered
from grantha_carnatic.music.labels import Heading
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import Meaning, VariantReading
from grantha_extractor.headers.fields import states_field
from grantha_extractor.sections.alignment import Aligned
from grantha_extractor.sections.outline import Block
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.text.lines import Footnote

_READING = re.compile(
    r"(?:(?:[0-9⁰¹²³⁴-⁹][0-9⁰¹²³⁴-⁹, &]*|General )[–—.)-]?\s*)?(?:(?P<lemma>.{1,80}?)\s[–—-]\s)?(?P<text>.+)"
)


def meanings_in(blocks: Sequence[Block], aligned: Aligned) -> list[Meaning]:
    """Where meanings stand between the stanzas, one without a heading is that of the stanza above it."""
    sung = sorted(
        (line.at, script, order)
        for script, stanzas in (aligned.scripts.items() if blocks else ())
        for order, stanza in stanzas.items()
        for line in stanza.lines
    )
    places = [bisect(sung, (it.lines[0].at,)) if it.lines and not it.heading else 0 for it in blocks]
    is_between = any(0 < at < len(sung) and sung[at - 1][1] == sung[at][1] for at in places)
    printed = (
        Printed(
            [(line.text, line.after_gap) for line in block.lines],
            sung[at - 1][2] if at and is_between else _order_of(block.heading, aligned.structure),
            is_marked=any(line.marked("meaning") for line in block.lines),
        )
        for block, at in zip(blocks, places, strict=True)
    )
    texts = [stanza.text for stanza in aligned.structure]
    return gathered(printed, texts, lambda heading: _order_of(heading, aligned.structure))


def readings_in(block: Block) -> Iterator[Footnote]:
    """The variant readings in lines such as `2 – kanulu – kannulu.`"""
    if block.heading and not block.lines:
        yield Footnote(block.heading.label)
    for line in block.lines:
        if (found := _READING.fullmatch(line.text)) and not states_field(line.text):
            yield Footnote(found["text"].removesuffix("."), lemma=found["lemma"])


def placed(footnotes: Sequence[Footnote], aligned: Aligned) -> Iterator[VariantReading]:
    """Gives each footnote the section with its line or word. One that only repeats its word is dropped."""
    heard: dict[str | None, dict[int, str]] = {}
    for note in (each for each in footnotes if each.text != each.lemma):
        script = script_of(note.line.text if note.line else note.lemma or note.text)
        stanzas = aligned.scripts.get(script or "latin", {})
        if script not in heard:
            heard[script] = {order: sound(stanza.text) for order, stanza in stanzas.items()}
        clue = sound(note.line.text if note.line else note.lemma or "")
        order = next((order for order, text in heard[script].items() if clue and clue in text), None)
        yield VariantReading(text=note.text, section_order=order, script=script, lemma=note.lemma)


def _order_of(heading: Heading | None, structure: list[Stanza]) -> int | None:
    if not heading:
        return None
    orders = [order for order, stanza in enumerate(structure, 1) if stanza.kind == heading.kind]
    numbered = [order for order in orders if structure[order - 1].number == heading.number]
    nth = (heading.number or 1) - 1
    return next(iter(numbered or orders[nth : nth + 1]), None)
