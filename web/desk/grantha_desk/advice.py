"""A message's advice, in the terms of the desk.

Messages are written once, for every front, and many are stored in events for good. Their advice may name a
command or an option, which a curator at the desk has no use for.
"""

import re

from grantha_web.wording import readable

_OPERATOR = "Ask an operator to see to it."
_AT_THE_DESK = {
    r"To move (?:all of )?it: `grantha retract .*?--reason WHY`": "To move it, follow “retract” on its page.",
    r"To withdraw what is kept: grantha retract .*?--reason WHY": "You may retract earlier versions.",
    r": see `grantha retract --help`": ".",
    r"Name it with --map .*?`grantha import`": "Head that column “lyrics”, or upload a list of links.",
    r"Name it with --map$": "If that is the wrong one, head the right one “lyrics”",
    r", or run `soffice [^`]*`": "",
    r", or give --kind": "",
    r": see --explain": "",
    r", or try marks with `grantha extract`": "",
    r"undo it with `grantha unmerge`, or on": "undo it on",
    r", or send a token as `Authorization[^`]*`": "",
}
_KNOWN = [(re.compile(pattern), advice) for pattern, advice in _AT_THE_DESK.items()]
_COMMAND = re.compile(r"`grantha\b|\s--(?:skip|alter)\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n")


def for_the_desk(message: str) -> str:
    """Advice that the desk can't follow by other means gives way to a word to ask an operator."""
    for pattern, advice in _KNOWN:
        message = pattern.sub(advice, message)
    if _COMMAND.search(message):
        kept = (each for each in _SENTENCE_END.split(message) if not _COMMAND.search(each))
        message = " ".join([*kept, _OPERATOR])
    return readable(message)
