"""What a source prints about a lyric: its meanings and its other readings."""

import re
from collections.abc import Iterator, Sequence

from grantha_carnatic.music.labels import Heading
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import Meaning, VariantReading
from grantha_extractor.headers.fields import states_field
from grantha_extractor.sections.alignment import Aligned
from grantha_extractor.sections.copies import echoes, has_notation
from grantha_extractor.sections.outline import Block
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.text.lines import Footnote, Line

_LANGUAGES = {"latin": "en", "tamil": "ta", "telugu": "te", "kannada": "kn", "malayalam": "ml"}
_QUOTED = re.compile(r"\W*s[aā]+h?ith?yam?\s*:", re.IGNORECASE)
_ADDRESS = re.compile(r"\(?(?:https?://|www\.)\S*")
_CREDIT = re.compile("courtesy|source|from:", re.IGNORECASE)
_AT_A_SITE = r"(?:\s+(?:at|from|on)\s[^.,\n]{1,50}\b(?:site|archive|blog|page))?"
_POINTER = re.compile(
    r"(?:^|(?<=\.)\s+)(?:(?:also|the|a|full|more|partial(?:ly)?|meanings?|translation|is)\s+){0,4}"
    rf"(?:available|described|click|meaning|translation){_AT_A_SITE}\s+"
    rf"here(?: and here)?{_AT_A_SITE} ?(?:\.|$)",
    re.IGNORECASE,
)
"""A whole sentence that only links to a meaning elsewhere."""
_READING = re.compile(
    r"(?:(?:[0-9⁰¹²³⁴-⁹][0-9⁰¹²³⁴-⁹, &]*|General )[–—.)-]?\s*)?(?:(?P<lemma>.{1,80}?)\s[–—-]\s)?(?P<text>.+)"
)


def meaning_of(lines: Sequence[Line], heading: Heading | None, aligned: Aligned) -> Meaning | None:
    order = _order_of(heading, aligned.structure)
    texts = [text for line in lines if (text := _explaining(line.text))]
    if has_notation(lines):
        texts = list(filter(is_english, texts))
    if order and texts:
        sung = aligned.structure[order - 1].lines
        repeated = texts[len(sung) :] and not is_english(texts[0]) and echoes(texts[0], sung[0].text, 85)
        texts = texts[len(sung) :] if repeated and not is_english(texts[len(sung) - 1]) else texts
    if not (text := _POINTER.sub("", "\n".join(texts)).strip()):
        return None
    language = _LANGUAGES.get(script_of(texts[-1]) or "")
    return Meaning(text=text, section_order=order, language=language)


def _explaining(text: str) -> str:
    """A line of a meaning, less the lyric that it quotes again, a credit and addresses."""
    if _QUOTED.match(text):
        return ""
    if not _ADDRESS.search(text):
        return text
    rest = _ADDRESS.sub("", text).strip(" -:–(")
    return rest if is_english(rest) and not _CREDIT.search(rest) else ""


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
