"""A krithi has one language: the one that is stated, or else the one that its words and composer show."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grantha_carnatic.spelling.borrowing import language_against, language_by_words
from grantha_carnatic.text.language import name_of_language
from grantha_contracts.composition import FieldAttestation, PrintedName
from grantha_contracts.proposal import Flaw
from grantha_contracts.record import Witness

_MOST_TEXTS = 3


class JudgedLanguage(NamedTuple):
    code: str | None
    flaws: tuple[Flaw, ...] = ()


def judged_language(ranked: Sequence[Witness], usual: Collection[str]) -> JudgedLanguage:
    """`ranked` has the most authoritative witness first, and `usual` the composer's languages."""
    texts = [
        "\n".join(section.text for section in variant.sections)
        for witness in ranked
        for variant in witness.record.lyric_variants[:1]
    ]
    stated = [(witness, code) for witness in ranked if (code := _stated_by(witness))]
    stated.sort(key=lambda each: each[0].record.inferred.get("language") != "curator")
    words = "\n".join(texts[:_MOST_TEXTS])
    if not stated:
        return JudgedLanguage(language_by_words(words, usual))
    witness, code = stated[0]
    if not (shown := language_against(code, words, usual)):
        return JudgedLanguage(code)
    if shown in (other for _, other in stated):
        return JudgedLanguage(shown)
    who = "a curator" if witness.record.inferred.get("language") == "curator" else witness.record.source_name
    message = (
        f"{who} gives the language {name_of_language(code)}, but the words are {name_of_language(shown)}"
    )
    return JudgedLanguage(shown, (Flaw(check="language", message=message, witness_id=witness.id),))


def stated_languages(ranked: Sequence[Witness]) -> Iterator[FieldAttestation]:
    for witness in ranked:
        if code := _stated_by(witness):
            name, supplier = name_of_language(code), witness.record.inferred.get("language")
            yield FieldAttestation(
                field="language",
                witness_id=witness.id,
                names=(PrintedName(printed=name, id=code, name=name),),
                method=supplier and f"inferred from the {supplier}",
            )


def _stated_by(witness: Witness) -> str | None:
    if witness.record.inferred.get("language") == "lyric":
        return None
    return next((each.language for each in witness.record.lyric_variants if each.language), None)
