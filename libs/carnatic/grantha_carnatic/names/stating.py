"""What a curator may state of a composer, a raga or a tala, and how each fact is typed."""

import re
from collections.abc import Callable
from typing import NamedTuple

from grantha_carnatic.music.melas import melakartas
from grantha_carnatic.names.facts import KnownFacts
from grantha_carnatic.names.naming import BadName, checked, known
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.text.keys import match_key
from grantha_carnatic.text.language import language_named
from grantha_contracts.events.facts import FactKind, FactName, FactValue
from grantha_contracts.identity import Entity

_SWARA = re.compile("[SP]|M[12]|[RGDN][123]")
_MOST_ITEMS, _MOST_SWARAS, _MOST_BEATS = 20, 40, 128
_SHORTEST_SIGNATURE = 4
_FIRST_YEAR, _LAST_YEAR = 1, 2200


class BadFact(BadName):
    """A fact can't be stated as it was typed. The message says what to type instead."""


class FactForm(NamedTuple):
    kind: FactKind
    hint: str
    read: Callable[[str, Reference], FactValue]
    joiner: str = ", "


def _number(text: str, least: int, most: int, what: str) -> int:
    if not (re.fullmatch("[0-9]{1,4}", text) and least <= int(text) <= most):
        raise BadFact(f"{text[:40]!r} is not {what}: give a whole number from {least} to {most}")
    return int(text)


def _items(text: str, separator: str = "[,;]", most: int = _MOST_ITEMS) -> list[str]:
    items = [*filter(None, map(str.strip, re.split(separator, text)))]
    if not 0 < len(items) <= most:
        raise BadFact(f"give from 1 to {most} items, or nothing if the fact is not known")
    return items


def _year(text: str, _: Reference) -> int:
    return _number(text, _FIRST_YEAR, _LAST_YEAR, "a year")


def _languages(text: str, _: Reference) -> tuple[str, ...]:
    codes = {name: language_named(name.lower()) for name in _items(text)}
    if unknown := [name for name, code in codes.items() if not code]:
        raise BadFact(
            f"{unknown[0][:40]!r} is no known language: give a name or a code, such as Telugu or te"
        )
    return tuple(dict.fromkeys(filter(None, codes.values())))


def _signatures(text: str, _: Reference) -> tuple[str, ...]:
    signatures = tuple(dict.fromkeys(map(checked, _items(text))))
    if short := [each for each in signatures if len(match_key(each)) < _SHORTEST_SIGNATURE]:
        raise BadFact(f"{short[0]!r} is too short for a signature, since nearly every lyric has it")
    return signatures


def _deity(text: str, reference: Reference) -> str:
    return known(reference, "deity", text).id


def _mela(text: str, reference: Reference) -> int | None:
    if not any(map(str.isalpha, text)):
        return _number(text, 1, 72, "a mela")
    if (parent := known(reference, "raga", text)) not in melakartas():
        raise BadFact(f"{parent.name} is not a melakarta: give one, or its number")
    return parent.mela


def _scale(text: str, _: Reference) -> str:
    swaras = _items(text.upper(), r"[\s,]+", _MOST_SWARAS)
    if wrong := [each for each in swaras if not _SWARA.fullmatch(each)]:
        raise BadFact(f"{wrong[0][:40]!r} is no swara: give each with its variety, as in S R2 G3 P D2 S")
    return " ".join(swaras)


def _angas(text: str, _: Reference) -> tuple[int, ...]:
    return tuple(_number(each, 1, _MOST_BEATS, "a number of beats") for each in _items(text, r"[\s,+]+"))


FACTS: dict[FactName, FactForm] = {
    "born": FactForm("composer", "A year, such as 1767", _year),
    "died": FactForm("composer", "A year, such as 1847", _year),
    "languages": FactForm("composer", "Names or codes, such as Telugu, sa", _languages),
    "signatures": FactForm("composer", "The words with which they sign, separated by commas", _signatures),
    "deity": FactForm("composer", "The deity whom most of their songs address", _deity),
    "mela": FactForm("raga", "A number from 1 to 72, or a melakarta", _mela),
    "arohanam": FactForm("raga", "Such as S R2 G3 P D2 S", _scale),
    "avarohanam": FactForm("raga", "Such as S D2 P G3 R2 S", _scale),
    "angas": FactForm("tala", "The beats of each anga, such as 4 + 2 + 2", _angas, " + "),
}


def facts_of_kind(kind: str) -> list[FactName]:
    return [name for name, form in FACTS.items() if form.kind == kind]


def check_has(entity: Entity, fact: FactName) -> None:
    if FACTS[fact].kind != entity.kind:
        raise BadFact(f"a {entity.kind} has no {fact}. Its facts are {', '.join(facts_of_kind(entity.kind))}")


def is_fixed(entity: Entity, fact: FactName) -> bool:
    """The mela is what identifies a melakarta, and a raga such as `Kalavati (mela 31)`."""
    return fact == "mela" and (entity in melakartas() or "(mela " in entity.name)


def value_typed(
    reference: Reference, facts: KnownFacts, entity: Entity, fact: FactName, text: str
) -> FactValue:
    """The value that a curator means by `text`. A blank says that the fact is not known. Raises BadName."""
    check_has(entity, fact)
    if is_fixed(entity, fact):
        raise BadFact(f"its mela is what identifies {entity.name}, so it can't be changed")
    value = FACTS[fact].read(text.strip(), reference) if text.strip() else None
    if fact in ("born", "died"):
        life = facts.of_composer(entity.id).but(**{fact: value})
        if life.born and life.died and life.born > life.died:
            raise BadFact(f"{entity.name} would have died in {life.died}, before being born in {life.born}")
    return value


def as_typed(fact: FactName, value: FactValue) -> str:
    """The text that `value_typed` reads as this value."""
    return FACTS[fact].joiner.join(map(str, value)) if isinstance(value, tuple) else str(value or "")
