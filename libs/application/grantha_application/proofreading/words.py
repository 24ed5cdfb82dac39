"""The events by which a curator rules on a word's spelling, or takes a ruling back."""

import unicodedata
from collections.abc import Sequence

from grantha_carnatic.text.house_style import as_house_style, standing_alone
from grantha_carnatic.text.language import language_named, name_of_language
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding.words import languages_with
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.spelling import WordRuled

UNKNOWN = "und"
"""How a curator names the language of lyrics that have none."""
_LONGEST = 100


class BadRuling(ValueError):
    def __init__(self, field: str, why: str) -> None:
        super().__init__(why)
        self.field = field


def ruling(
    catalogue: Catalogue, word: str, spelling: str, language: str | None, signature: Signature
) -> WordRuled:
    """`language` may be left out if only one has the word. Raises BadRuling."""
    word, spelling = _tidied("word", word), _tidied("spelling", spelling)
    if not (languages := languages_with(catalogue, word)):
        raise BadRuling("word", f"No edited text has the word “{word}”. Give it as the Latin text spells it.")
    try:
        spelling = spelling if spelling == word else standing_alone(as_house_style(spelling))
    except ValueError as why:
        raise BadRuling("spelling", f"{why}.") from None
    chosen = _one_of(languages, language, word)
    return WordRuled(language=chosen, word=word, spelling=spelling, signature=signature)


def withdrawal(catalogue: Catalogue, word: str, language: str | None, signature: Signature) -> WordRuled:
    word = _tidied("word", word)
    if not (rulings := {each.language: each for each in catalogue.word_rulings() if each.word == word}):
        raise BadRuling("word", f"No one has ruled on “{word}”, so there is nothing to withdraw.")
    return rulings[_one_of([*rulings], language, word)].but(is_withdrawn=True, signature=signature)


def language_code(name: str) -> str:
    if code := UNKNOWN if name == UNKNOWN else language_named(name):
        return code
    raise BadRuling("language", f"{name!r} is no language that is known here. Give one such as Telugu or te.")


def _tidied(field: str, typed: str) -> str:
    text = unicodedata.normalize("NFC", typed.strip().encode(errors="replace").decode())
    if not 0 < len(text) <= _LONGEST or "\0" in text:
        raise BadRuling(field, f"Give the {field}, in at most {_LONGEST} letters.")
    return standing_alone(text)


def _one_of(languages: Sequence[str | None], asked: str | None, word: str) -> str | None:
    found = [each for each in languages if not asked or (each or UNKNOWN) == language_code(asked)]
    if len(found) != 1:
        names = ", ".join(
            name_of_language(each) if each else f"no known language ({UNKNOWN})" for each in languages
        )
        raise BadRuling("language", f"“{word}” is there in {names}. Say which language you mean.")
    return found[0]
