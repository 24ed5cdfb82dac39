"""The roles that a careful curator would give the lines of the corpus's `wild` files, model-labelled.

`line_labels.txt` holds no text of the corpus. After `= FILE` come labels such as `3fa1c~2:s,h@3-14`: a hash
of a line's letters, which of the lines with those letters it is, and its roles. A role is its key at the
desk or its name, and `@` gives the offsets of a field's name. `text@4-5=a` mends a misread letter.
A line with no label goes on as the line above it does.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grantha_contracts.marks import MarkRole
from grantha_extractor.marks.anchors import letters_of
from grantha_extractor.proofs.requests import role_named
from grantha_extractor.text.marked import OF_WORDS, OPENERS

_NAMES = "song no-song pallavi anupallavi charanam lyric meaning swaras skip title raga tala composer"
KEYS = dict(zip("sqpaclmwxhrto", _NAMES.split(), strict=True))

Answer = tuple[MarkRole, str | None]


class Label(NamedTuple):
    answers: list[Answer]
    is_in_song: bool
    is_in_stanza: bool
    """Whether the last line above it that is not skipped is sung."""
    is_in_head: bool
    """Whether it comes before its song's first sung line."""


def hashes_of(texts: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for text in texts:
        short = hashlib.sha256(letters_of(text).encode()).hexdigest()[:5]
        seen[short] += 1
        yield short if seen[short] == 1 else f"{short}~{seen[short]}"


def labels_of(file: str, texts: Sequence[str]) -> list[Label]:
    """One for each line, as far as the file is labelled."""
    given, labels = _all().get(file, {}), list[Label]()
    running: MarkRole = "skip"
    is_in_song = is_in_stanza = is_in_head = False
    hashes = list(hashes_of(texts))
    end = max((at + 1 for at, short in enumerate(hashes) if short in given), default=0)
    for short, text in zip(hashes[:end], texts, strict=False):
        answers = _answers(given.get(short, running), text)
        for role, _ in answers:
            running = goes_on_as(role, running)
            is_in_song = role == "song" or (is_in_song and role != "no-song")
            is_in_head = role == "song" or (is_in_head and role not in ("lyric", *OPENERS))
        labels.append(Label(answers, is_in_song, is_in_stanza, is_in_head))
        is_in_stanza = answers[0][0] == "lyric" or (is_in_stanza and answers[0][0] == "skip")
    return labels


def goes_on_as(role: MarkRole, before: MarkRole) -> MarkRole:
    return (
        role if role in OF_WORDS else "lyric" if role in OPENERS else "skip" if role == "no-song" else before
    )


def _answers(label: str, text: str) -> list[Answer]:
    answers: list[Answer] = []
    mended = text
    for each in label.split(","):
        key, _, place = each.partition("@")
        span, _, letters = place.partition("=")
        start, end = map(int, span.split("-")) if span else (0, 0)
        if key == "text":  # the edits run from the line's end to its start
            mended = mended[:start] + letters + mended[end:]
        else:
            answers.append((role_named(KEYS.get(key, key)), mended[start:end] or None))
    return answers if mended == text else [("text", mended), *answers]


@cache
def _all() -> dict[str, dict[str, str]]:
    files = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("= ")[1:]
    return {name: dict(it.split(":") for it in labels) for name, *labels in map(str.split, files)}
