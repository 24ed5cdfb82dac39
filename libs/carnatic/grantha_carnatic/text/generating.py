"""A krithi's edited text, and that text in each script that no witness gives as it should be printed."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import Lock
from types import MappingProxyType
from typing import NamedTuple, Self, get_args

from grantha_carnatic.spelling import Edited, edit, ill_formed, written
from grantha_carnatic.text.house_style import is_in_house_style, standing_alone, words_in
from grantha_carnatic.text.letters import Orthography
from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.edition import DoubtfulWord, EmendedWord
from grantha_contracts.events.spelling import WordRuled
from grantha_contracts.record import Script

GENERATION = 2
Spellings = Mapping[str | None, Mapping[str, str]]
"""The rulings in force: by language, how each word is to be spelt."""
NO_SPELLINGS: Spellings = MappingProxyType({})

_SCRIPTS: tuple[Script, ...] = get_args(Script)
_LESS_EXACT = {"devanagari": 1, "latin": 2, "tamil": 3}
_LONGEST = 50_000
"""A log from before the extractor had its limit may hold a lyric that would take minutes."""
_EDITING = Lock()
"""Services that share a process get a krithi at the same moment. Each would edit it, and load its model."""


class Generated(NamedTuple):
    variants: tuple[AttestedVariant, ...] = ()
    notes: tuple[str, ...] = ()
    """Why a missing script was not generated."""
    words: tuple[str, ...] = ()
    made_from: str | None = None
    """The variants' `fingerprint`."""


def spellings_of(rulings: Iterable[WordRuled]) -> Spellings:
    spellings: dict[str | None, dict[str, str]] = {}
    for each in rulings:
        if not each.is_withdrawn:
            spellings.setdefault(each.language, {})[each.word] = each.spelling
    return spellings


def original_of(composition: Composition) -> AttestedVariant | None:
    """The lyric that is edited: the first that fits. No correction of its words makes it another.

    Tamil letters don't show another language's sounds, so such a lyric gives way to its witness's next.
    """
    fitting = [each for each in _attested(composition) if each.fits and each.sections]
    own = (each for each in fitting if each.attribution.witness_id == fitting[0].attribution.witness_id)
    return min(own, key=lambda each: each.script == "tamil" and each.language != "ta", default=None)


@dataclass(frozen=True)
class EditedText:
    original: AttestedVariant
    edited: Edited
    words: tuple[str, ...]
    """Each word as it stands without a ruling and with it, so that undoing one finds the krithi again."""
    rulings: Mapping[str, str]
    """Those that are on its words."""

    @classmethod
    def of(cls, composition: Composition, spellings: Spellings = NO_SPELLINGS) -> Self | None:
        attested, original = _attested(composition), original_of(composition)
        if not original or any(len(_whole(each)) > _LONGEST for each in attested):
            return None
        texts = tuple(each.text for each in original.sections)
        voices = _one_of_each_witness(each for each in attested if each is not original)
        twin, others = voices.pop(original.attribution.witness_id, ""), tuple(voices.values())
        with _EDITING:
            edited, words = _unruled(texts, original.language, others, twin)
        if not (given := spellings.get(original.language)):
            return cls(original, edited, words, {})
        # A curator rules on the word that is shown, and that may be an emendation.
        shown = {standing_alone(it.word): standing_alone(it.edited) for it in edited.emendations}
        rulings = {word: given[it] for word, it in shown.items() if it in given}
        if rulings := rulings | {word: given[word] for word in words if word in given}:
            before_a_consonant = {_nasalised(word): _nasalised(it) for word, it in rulings.items()}
            edited = edit(texts, original.language, others, before_a_consonant | rulings, twin)
        return cls(original, edited, tuple(sorted({*words, *_words_of(edited)})), rulings)

    def in_script(self, script: Script) -> AttestedVariant:
        original, language = self.original, self.original.language
        texts = [written(each, script, language) for each in self.edited.sections]
        unsingable = [written(word, script, language) for _, word in self._unsingable]
        verb = "edited" if script == "latin" else "transliterated"
        verb = "respelt in Tamil" if (script, language) == ("tamil", "ta") else verb
        return AttestedVariant(
            language=language,
            script=script,
            sections=tuple(it.but(text=text) for it, text in zip(original.sections, texts, strict=True)),
            attribution=Attribution(
                witness_id=original.attribution.witness_id, method=f"{verb} from {self.edited.spelling}"
            ),
            generated=True,
            school=original.school,
            disagrees_at=original.disagrees_at,
            other_witness_ids=original.other_witness_ids,
            ill_formed=tuple(dict.fromkeys([*ill_formed("\n".join(texts)), *unsingable])),
        )

    def is_printed_as(self, latin: AttestedVariant) -> bool:
        """Whether a source's Latin is the edited text already. Sanskrit may stay in an edition's IAST."""
        if tuple(each.text for each in latin.sections) == self.edited.sections:
            return True
        if latin.language != "sa" or self.edited.emendations or not is_in_house_style(_whole(latin)):
            return False
        orthography = Orthography.of(latin)
        is_exact = orthography is not None and orthography.scheme.name in ("iast", "iso")
        return is_exact and (latin is self.original or self.original.script != "latin")

    def emendations(self) -> Iterator[EmendedWord]:
        for it in dict.fromkeys(self.edited.emendations):
            said = {"printed": it.printed, "word": it.word, "edited": it.edited, "reason": it.reason}
            yield EmendedWord(section_order=self._orders[it.section], **said)

    def doubtful_words(self, faulty: Iterable[Script]) -> Iterator[DoubtfulWord]:
        """Each once, where it first stands. `faulty` are the scripts that can't write some word."""
        places = {(it.section, standing_alone(it.word)): it.suggestions for it in self.edited.doubts}
        unwritable = {(at, standing_alone(word)) for at, word in self._unsingable}
        unwritable |= {
            (at, standing_alone(word))
            for script in faulty
            for at, text in enumerate(self.edited.sections)
            for word in words_in(text)
            if ill_formed(written(word, script, self.original.language))
        }
        first = {word: at for at, word in sorted({*unwritable, *places}, reverse=True)}
        for word, at in reversed(first.items()):
            lines = self.edited.sections[at].split("\n")
            yield DoubtfulWord(
                section_order=self._orders[at],
                word=word,
                line=max(lines, key=lambda line: (word in map(standing_alone, words_in(line)), word in line)),
                suggestions=places.get((at, word), ()),
                is_ill_formed=(at, word) in unwritable,
            )

    @cached_property
    def _unsingable(self) -> list[tuple[int, str]]:
        """Each word that can't be sung in any script, after the index of its section."""
        return [(it.section, it.word) for it in self.edited.doubts if it.is_unsingable]

    @cached_property
    def _orders(self) -> list[int]:
        return [each.section_order for each in self.original.sections]


def generate_scripts(composition: Composition, spellings: Spellings = NO_SPELLINGS) -> Generated:
    if not (text := EditedText.of(composition, spellings)):
        return Generated(notes=(f"Nothing is generated: {_why_not(composition)}.",))
    orders = {section.order for section in composition.sections}
    given = {
        variant.script
        for variant in _attested(composition)
        if orders <= {section.section_order for section in variant.sections}
        and (variant.script != "latin" or (variant.primary and text.is_printed_as(variant)))
    }
    if not (variants := [text.in_script(script) for script in _SCRIPTS if script not in given]):
        return Generated()
    doubtful = text.doubtful_words([each.script for each in variants if each.ill_formed])
    variants[0] = variants[0].but(emendations=tuple(text.emendations()), doubtful_words=tuple(doubtful))
    return Generated(tuple(variants), (), text.words, fingerprint(composition, text.rulings))


def fingerprint(composition: Composition, rulings: Mapping[str, str]) -> str:
    """A hash of the texts and the rulings that the generated scripts depend on."""
    texts = composition.model_dump_json(include={"sections", "lyric_variants"}, exclude_defaults=True)
    ruled = "".join(f"\n{word}\t{spelling}" for word, spelling in sorted(rulings.items()))
    return hashlib.sha256((texts + ruled).encode()).hexdigest()[:16]


@lru_cache(1 << 12)  # a decision is foreseen and then made, and each judges its krithis
def _unruled(
    texts: tuple[str, ...], language: str | None, others: tuple[str, ...], twin: str
) -> tuple[Edited, tuple[str, ...]]:
    edited = edit(texts, language, others, twin=twin)
    return edited, tuple(sorted(_words_of(edited)))


def _one_of_each_witness(lyrics: Iterable[AttestedVariant]) -> dict[str | None, str]:
    """A page's scripts are made from one typing, so it has one voice: the script that shows most sounds."""
    ranked = sorted(lyrics, key=lambda each: _LESS_EXACT.get(each.script, 0), reverse=True)
    return {each.attribution.witness_id: _whole(each) for each in ranked}


def _words_of(edited: Edited) -> set[str]:
    noted = [*(each.word for each in edited.emendations), *(each.word for each in edited.doubts)]
    return {*map(standing_alone, [*words_in("\n".join(edited.sections)), *noted])}


def _nasalised(word: str) -> str:
    return f"{word[:-1]}ṁ" if word.endswith("m") else word


def _why_not(composition: Composition) -> str:
    if original_of(composition):
        return "the lyric is too long"
    has_lyric = any(each.sections or each.unplaced for each in _attested(composition))
    return "no lyric fits the voted structure" if has_lyric else "no witness has a lyric"


def _attested(composition: Composition) -> list[AttestedVariant]:
    return [each for each in composition.lyric_variants if not each.generated]


def _whole(variant: AttestedVariant) -> str:
    return "\n".join(each.text for each in variant.sections)
