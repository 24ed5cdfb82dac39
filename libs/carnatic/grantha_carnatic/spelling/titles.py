"""Uniform titles: the opening of the edited pallavi, up to a whole word."""

import re

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f’])*")
_FEWEST_LETTERS, _MOST_WORDS = 12, 12


def uniform_titles(pallavi: str) -> list[str]:
    """The usual title, and then ever longer ones, which tell a krithi from its namesakes."""
    words = _WORD.findall(pallavi)[:_MOST_WORDS]
    openings = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
    return [each for each in openings if len(each) >= _FEWEST_LETTERS] or openings[-1:]
