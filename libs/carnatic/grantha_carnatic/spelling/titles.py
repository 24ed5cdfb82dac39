"""Uniform titles: the opening of the edited pallavi, up to a whole word."""

import re
from itertools import accumulate

_WORD = re.compile(r"’?[^\W\d_](?:[^\W\d_]|[\u0300-\u036f’])*")
_CUE = re.compile(r"\([^()]*\)")
_PAUSE = re.compile(r"[\n,;!?|]| - ")
_ENOUGH, _ENOUGH_AT_A_PAUSE = 11, 8
"""In letters."""
_LEADS_ON = re.compile("śrī|.{1,2}")
"""A word such as `nī` or `ō`, which belongs with the next."""
_MOST_WORDS = 16


def uniform_titles(pallavi: str) -> list[str]:
    """The usual title, and then ever longer ones, which tell a krithi from its namesakes."""
    sung = re.sub(r"(?<=\w)-\n", "", _CUE.sub(" ", pallavi))
    phrases = [_WORD.findall(phrase) for phrase in _PAUSE.split(sung if _WORD.search(sung) else pallavi)]
    words = [word for phrase in phrases for word in phrase][:_MOST_WORDS]
    pauses = set(accumulate(map(len, phrases)))

    def is_enough(count: int) -> bool:
        letters = len("".join(words[:count]))
        if count in pauses:
            return letters >= _ENOUGH_AT_A_PAUSE
        return letters >= _ENOUGH and not _LEADS_ON.fullmatch(words[count - 1])

    fewest = next(filter(is_enough, range(1, len(words))), len(words) or 1)
    return [re.sub("ṁ$", "m", " ".join(words[:count])) for count in range(fewest, len(words) + 1)]
