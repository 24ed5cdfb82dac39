"""What a curator may say that a name means."""

import re
from functools import reduce
from typing import Literal

from grantha_carnatic.music.paces import pace_in, with_jati, with_pace
from grantha_carnatic.music.talas import KALAIS, NADAIS
from grantha_carnatic.names.keys import name_key, readings, renderings
from grantha_carnatic.names.reference import Reference, reference_with
from grantha_carnatic.names.tables import Definition
from grantha_carnatic.text.keys import match_key
from grantha_contracts.identity import Entity, NameKind, Resolution

Verdict = Literal["alias", "new", "choose"]

_LONGEST_NAME = 120


class BadName(ValueError):
    """A name can't be defined as asked. The message says what to do instead."""


def define(
    reference: Reference,
    verdict: Verdict,
    kind: NameKind,
    name: str,
    *,
    meaning: str | None = None,
    mela: int | None = None,
    parent: str | None = None,
    composer: str | None = None,
) -> Definition:
    """`alias` and `choose` take a `meaning`; `new` takes a raga's `mela` or a deity's `parent`."""
    if kind == "composer" and composer:
        raise BadName("a composer's name can't depend on the composer")
    name, composer_id = checked(name), known(reference, "composer", composer).id if composer else None
    if verdict == "new":
        return Definition(name, _new(reference, kind, name, mela, parent, composer_id), composer_id)
    if not meaning:
        raise BadName(f"say which {kind} {name!r} means")
    meant, now = known(reference, kind, meaning), reference.resolve(kind, name)
    if verdict == "choose" and now.status != "ambiguous":
        raise BadName(f"{name!r} is not ambiguous but {now.status}. Make it an alias")
    if verdict == "choose" and meant not in [each.entity for each in now.candidates]:
        raise BadName(f"{name!r} means one of {candidates(now)}")
    own = reference_with().resolve(kind, name).entity
    if own and own != meant and not composer_id and name_key(kind, name) == name_key(kind, own.name):
        raise BadName(f"{name!r} is {own.id}'s own name. To give it another meaning, name a composer")
    return Definition(name, meant, composer_id)


def known(reference: Reference, kind: NameKind, name: str, composer_id: str | None = None) -> Entity:
    """The entity that a curator means by an id or a name."""
    resolution = reference.resolve(kind, name, composer_id=composer_id)
    if entity := reference.entity(kind, name) or resolution.entity:
        return entity
    nearest = candidates(resolution)
    raise BadName(f"the {kind} {name!r} is {resolution.status}" + (f" (try {nearest})" if nearest else ""))


def known_as(
    reference: Reference, kind: NameKind, typed: str, composer_id: str | None = None
) -> tuple[str, Entity]:
    """The name to record for what a curator typed, and its entity. No part of what was typed is just dropped.

    A tala keeps its jati, kalai and nadai. Any other remark, as in `Tyagaraja (attributed)`, raises BadName.
    """
    entity = known(reference, kind, typed, composer_id)
    if name_key(kind, typed) == name_key(kind, entity.name) and not re.search(r"\d", typed):
        return entity.name, entity
    kept = _kalai_and_nadai(typed) if kind == "tala" else []
    rest = reduce(lambda text, each: text.replace(each, " "), kept, typed)
    lost = [
        each
        for each in re.findall(r"\d+", rest)
        if each not in (str(entity.mela), *re.findall(r"\d+", entity.id))
    ]
    parts = readings(kind, re.sub(r"\(mela \d+\)", "", rest))
    if len(parts) > 1 and not reference.knows(kind, rest):
        meanings = (reference.resolve(kind, each, composer_id=composer_id) for each in parts)
        lost += [
            each.printed.strip()
            for each in meanings
            if each.entity != entity
            and not (each.status == "ambiguous" and entity in [c.entity for c in each.candidates])
        ]
    if lost:
        raise BadName(f"the {kind} {typed!r} would be recorded as {entity.name}, and lose “{lost[-1]}”")
    return with_pace(with_jati(entity.name, typed), pace_in(typed)) if kind == "tala" else entity.name, entity


def _kalai_and_nadai(tala: str) -> list[str]:
    stated = renderings(tala)
    kalais = [each for each in stated if pace_in(each).kalai]
    nadais = [each for each in stated if pace_in(each).nadai]
    if wrong := [each for each in stated if each not in (*kalais, *nadais)]:
        choices = f"a kalai is one of {', '.join(map(str, KALAIS))}, and a nadai one of {', '.join(NADAIS)}"
        raise BadName(f"{wrong[0]!r} is no kalai or nadai; {choices}")
    if len(kalais) > 1 or len(nadais) > 1:
        raise BadName(f"the tala {tala!r} has more than one kalai or nadai")
    return stated


def checked(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > _LONGEST_NAME or re.search("[\0-\x1f\ud800-\udfff\ufffd]", name) or not match_key(name):
        raise BadName(f"{name[:40]!r} is no name: a name is up to {_LONGEST_NAME} characters, with letters")
    return name


def candidates(resolution: Resolution) -> str:
    return ", ".join(candidate.entity.id for candidate in resolution.candidates)


def _new(
    reference: Reference,
    kind: NameKind,
    name: str,
    mela: int | None,
    parent: str | None,
    composer_id: str | None,
) -> Entity:
    if (mela and kind != "raga") or (parent and kind != "deity"):
        raise BadName("only a raga has a mela, and only a deity has a parent")
    now = reference.resolve(kind, name, composer_id=composer_id, mela=mela)
    is_homonym = composer_id and now.entity and mela not in (None, now.entity.mela)
    if now.entity and now.confidence == "HIGH" and not is_homonym:
        raise BadName(f"{name!r} already means {now.entity.id}. A namesake needs a composer and a mela")
    parent_id = known(reference, kind, parent).id if parent else None
    return reference.new_entity(kind, name, mela=mela, parent_id=parent_id)
