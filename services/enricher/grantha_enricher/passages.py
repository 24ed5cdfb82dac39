"""The parts of a krithi in which names are looked for."""

import re
from typing import NamedTuple

from grantha_carnatic.names.facts import PACKAGED, KnownFacts
from grantha_carnatic.text.keys import match_key, without_cues, word_keys
from grantha_carnatic.text.mentions import stem_of
from grantha_contracts.composition import Composition

# In IAST, the blogs' Harvard-Kyoto and Devanagari. A casual spelling has lost the long vowels that tell.
_FEMININE = re.compile(r"(?:[īIāA][mMṁṃ]|yai|y[āA][hHḥ]?|[ieEēī]|[ीा](?:ं|म्)|यै|याः?|[िेी])$", re.MULTILINE)
_MASCULINE = re.compile(r"(?:a[mMṁṃḥH]?|[oOō]|[क-ह](?:ं|म्|ः|ो)?)$", re.MULTILINE)
SIGNATURE = "-"
_ENOUGH_LINES = 4
_OF_A_MEANING = 40
"""Words. A meaning first says who is addressed, and then tells stories of others."""


class Passages(NamedTuple):
    """As match keys. Past the pallavi, the composer's signature is taken out: it is there whoever is sung."""

    title: str
    pallavi: str
    rest: str
    witness_id: str | None
    title_words: frozenset[int]
    """Where each word of the title starts."""
    is_feminine: bool | None
    """Whether the lines of a Sanskrit lyric end in feminine forms; null where that doesn't show."""
    words: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The same parts word by word, and then the opening of a meaning that a source prints."""
    language: str | None = None
    opening: str = ""
    """The pallavi as it is written."""

    @property
    def after_title(self) -> tuple[str, ...]:
        """The pallavi's next words. A title may stop in mid-phrase, as `chāyādēvī` does before `tanayam`."""
        words = dict(self.words)
        title, pallavi = "".join(words.get("title", ())), words.get("pallavi", ())
        return next((pallavi[at:] for at in range(1, len(pallavi)) if "".join(pallavi[:at]) == title), ())

    def parts(self) -> list[tuple[str, str]]:
        return [("title", self.title), ("pallavi", self.pallavi), ("lyric", self.rest)]


def passages_of(composition: Composition, facts: KnownFacts = PACKAGED) -> Passages:
    variants = sorted(composition.lyric_variants, key=lambda each: (not each.fits, each.script == "tamil"))
    pallavi, *others = [without_cues(part.text) for each in variants[:1] for part in each.sections] or [""]
    # A song of one stanza is all pallavi, and its signature comes at the end.
    lines = pallavi.split("\n")
    opening, rest = match_key(" ".join(lines[:2])), match_key(" ".join([*lines[2:], *others]))
    signatures = [*map(stem_of, facts.of_composer(composition.composer_id).signatures)]
    for signature in signatures:
        opening, rest = opening[:12] + opening[12:].replace(signature, " "), rest.replace(signature, " ")
    witness_id = variants[0].attribution.witness_id if variants else None
    words = (composition.title or "").split()[:12]
    starts = frozenset(len(match_key(" ".join(words[:at]))) for at in range(len(words)))
    is_sanskrit = bool(variants) and variants[0].language == "sa"
    gender = _is_feminine("\n".join([pallavi, *others])) if is_sanskrit else None
    texts = {
        "title": composition.title or "",
        "pallavi": " ".join(lines[:2]),
        "lyric": " ".join([*lines[2:], *others]),
        "meaning": " ".join(" ".join(each.text.split()[:_OF_A_MEANING]) for each in composition.meanings[:1]),
    }
    worded = tuple((part, _word_keys(text, signatures * (part == "lyric"))) for part, text in texts.items())
    title = match_key(composition.title or "")
    language = variants[0].language if variants else None
    return Passages(title, opening, rest, witness_id, starts, gender, worded, language, texts["pallavi"])


def _word_keys(text: str, signatures: list[str]) -> tuple[str, ...]:
    """A signature, printed as one word or as two, becomes `SIGNATURE`."""
    keys = " ".join(word_keys(text.replace("-", " ").split()))
    for signature in signatures:
        keys = re.sub(f"{' ?'.join(map(re.escape, signature))}[aeiou]?", f" {SIGNATURE} ", keys)
    return tuple(keys.split())


def _is_feminine(lyric: str) -> bool | None:
    """A krithi strings its epithets in one case, so their endings agree with whoever is sung."""
    feminine, masculine = len(_FEMININE.findall(lyric)), len(_MASCULINE.findall(lyric))
    if feminine + masculine < _ENOUGH_LINES:
        return None
    return True if feminine >= 3 * masculine else False if masculine >= 3 * feminine else None
