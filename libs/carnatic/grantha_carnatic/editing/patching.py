"""Carries what a curator changed in one text over to another text that has the same words."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from grantha_carnatic.text.keys import match_key

Texts = dict[int, str]

RESPELT = 92
"""Texts this alike are one stanza. That allows a respelling, but not an added line."""
_NEAR = 16
_FEWEST_LETTERS = 8
"""A shorter line may appear in another stanza by chance."""
_TOKEN = re.compile(r"\S+|\n")


def patched_lines(texts: Texts, before: str, value: str) -> Texts | None:
    """Applies only the corrected lines, for a section that has since been cut, joined or lengthened."""
    patched: Texts = {}
    for old, new in _corrected_lines(before, value):
        words = re.compile(r"(?<!\S)" + r"\s+".join(map(re.escape, old.split())) + r"(?!\S)")
        now = texts | patched
        holders = [order for order, text in now.items() if len(words.findall(text)) == 1]
        holders = [order for order in holders if _has_its_neighbours(texts, order, words, before)]
        if len(old) < _FEWEST_LETTERS or len(holders) != 1:
            return None
        (order,) = holders
        head, tail = words.split(now[order])
        patched[order] = now[order] if new and new in now[order] and old in new else f"{head}{new}{tail}"
    whole = {order: re.sub(r"\n\s*\n", "\n", text).strip() for order, text in patched.items()}
    return whole if all(whole.values()) else None


def _has_its_neighbours(texts: Texts, order: int, words: re.Pattern[str], before: str) -> bool:
    """Stanzas may share a line, so what stood before or after it must still stand there."""
    head, *_, tail = words.split(texts[order]) if words.search(texts[order]) else ("", "")
    was_head, *_, was_tail = words.split(before) if words.search(before) else ("", "")
    sides = [
        (match_key(was_head)[-_NEAR:], match_key(f"{texts.get(order - 1, '')} {head}")[-_NEAR:]),
        (match_key(was_tail)[:_NEAR], match_key(f"{tail} {texts.get(order + 1, '')}")[:_NEAR]),
    ]
    known = [fuzz.partial_ratio(was, now) for was, now in sides if was]
    return not known or max(known) >= RESPELT


def _corrected_lines(before: str, value: str) -> Iterator[tuple[str, str]]:
    old, new = before.split("\n"), value.split("\n")
    for kind, start, end, its_start, its_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "insert":  # an added line is found by its neighbour
            start, end, its_start, its_end = (
                (start - 1, end, its_start - 1, its_end) if start else (0, 1, its_start, its_end + 1)
            )
        if kind == "replace" and end - start == its_end - its_start:
            yield from zip(old[start:end], new[its_start:its_end], strict=True)
        elif kind != "equal":
            yield "\n".join(old[start:end]), "\n".join(new[its_start:its_end])


def patched_words(text: str, before: str, value: str, *, or_respelt: bool) -> str | None:
    """`text` with only the words that the curator changed. None if it doesn't have all of those."""
    old, new, now = (_TOKEN.findall(each) for each in (before, value, text))
    same = match_key if or_respelt else str
    now_at: dict[int, int] = {}
    for _, start, end, its_start, its_end in _opcodes(old, now):
        now_at |= {start: its_start, end: its_end}
        if end - start == its_end - its_start:
            now_at |= dict(zip(range(start, end), range(its_start, its_end), strict=True))
    for kind, start, end, its_start, its_end in reversed(_opcodes(old, new)):
        if kind == "equal":
            continue
        if start == end and start:  # added words are found by the one before them
            start, its_start = start - 1, its_start - 1
        elif start == end:
            end, its_end = end + 1, its_end + 1
        if start not in now_at or end not in now_at:
            return None
        stands, wanted = now[now_at[start] : now_at[end]], new[its_start:its_end]
        if stands != wanted and same(" ".join(stands)) != same(" ".join(old[start:end])):
            return None
        now[now_at[start] : now_at[end]] = wanted
    return re.sub(r" ?\n ?", "\n", " ".join(now)).strip() or None


def line_after(line: int | None, before: str, after: str) -> int | None:
    """Where a line stands once its section is rewritten. If it is gone, this gives the line below it."""
    old, new = before.split("\n"), after.split("\n")
    for kind, start, end, its_start, its_end in _opcodes(old, new) if line is not None else ():
        if line is not None and start <= line < end:
            if end - start == its_end - its_start:
                return its_start + line - start
            if kind == "delete":
                return its_start if its_start < len(new) else None
            opens = old[line][:_NEAR]
            return max(range(its_start, its_end), key=lambda at: fuzz.ratio(opens, new[at][:_NEAR]))
    return None


def changed_lines(before: str, value: str) -> tuple[set[str], set[str]]:
    """The lines that a correction needs to find, and those that it leaves in their place."""
    pairs = list(_corrected_lines(before, value))
    found, left = ({line for pair in pairs for line in pair[side].split("\n")} for side in (0, 1))
    return found, left


def _opcodes(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    return list(SequenceMatcher(None, old, new, autojunk=False).get_opcodes())
