"""Whether a lyric of Sanskrit words is Sanskrit, or Telugu or Kannada that has borrowed them."""

import math
from collections.abc import Collection

from grantha_carnatic.spelling.conventions import Conventions
from grantha_carnatic.spelling.model import model_of
from grantha_carnatic.spelling.reading import sounds_of
from grantha_carnatic.spelling.words import lines_of
from grantha_carnatic.text.language import Chances, chances, favouring, likeliest, plainly_other

_BORROWERS = ("te", "kn")
_MAY_BE = 0.02
"""The least chance, by runs of letters, of a language that is worth weighing word by word."""
_SUNG_IN_SANSKRIT, _BY_CHANCE, _MOST_OF_A_WORD = 6.0, 3.0, 8.0
"""Costs, as in `slips`. A word's lead counts only beyond what a loose spelling gives by chance."""
_NONE, _SOME = 0.7, 1.3
"""Below the first, a lyric has no word of the borrower's own. Above the second, it has."""
_LONGEST = 5000


def language_by_words(lyric: str, usual: Collection[str] = ()) -> str | None:
    """As `language_of`, whose runs of letters are mostly alike in these three. One verb can settle it."""
    likely = chances(lyric)
    if (found := likeliest(likely, usual)) == "sa":
        return _borrower_in(lyric, likely, usual) or found
    is_open = found in _BORROWERS and favouring(likely, usual)["sa"] >= _MAY_BE
    return "sa" if is_open and max(_weights(lyric, _BORROWERS))[0] < _NONE else found


def language_against(stated: str, lyric: str, usual: Collection[str] = ()) -> str | None:
    """The language that the lyric's words show in place of the stated one, if they contradict it."""
    likely = chances(lyric)
    shown = plainly_other(stated, lyric, likely)
    return shown or (_borrower_in(lyric, likely, usual) if stated == "sa" else None)


def _borrower_in(lyric: str, likely: Chances, usual: Collection[str]) -> str | None:
    """The language whose own words stand among those of a lyric that passes for Sanskrit, if any do."""
    open_to = [each for each in _BORROWERS if (each in usual or not usual) and likely[each] >= _MAY_BE]
    if not open_to or Conventions.of(lyric, "sa").is_an_edition:
        return None
    weight, language = max(_weights(lyric, open_to))
    return language if weight > _SOME else None


def _weights(lyric: str, languages: Collection[str]) -> list[tuple[float, str]]:
    lines = lines_of(lyric[:_LONGEST], lyric[:80])
    words = {word for line in lines if not line.is_solfa for word in line.words}
    return [(_weight_of_own_words(lyric, words, each), each) for each in languages]


def _weight_of_own_words(lyric: str, words: set[str], language: str) -> float:
    sanskrit, own = model_of("sa"), model_of(language)
    assert sanskrit and own
    as_sanskrit, as_own = Conventions.of(lyric, "sa"), Conventions.of(lyric, language)

    def lead(printed: str) -> float:
        theirs, ours = (sounds_of(printed, each).replace(" ", "") for each in (as_sanskrit, as_own))
        gap = sum(sanskrit.run_costs(theirs)) - sum(own.run_costs(ours))
        return gap - _BY_CHANCE - _SUNG_IN_SANSKRIT * bool(sanskrit.count(theirs))

    leads = [min(_MOST_OF_A_WORD, max(0, lead(word))) for word in words]
    return math.fsum(leads) / math.sqrt(len(leads) or 1)
