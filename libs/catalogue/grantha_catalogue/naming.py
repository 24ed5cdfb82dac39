"""The names that wait for a curator, and the definitions that answer them."""

import re
from typing import Literal

from psycopg.rows import dict_row

from grantha_carnatic.keys import match_key
from grantha_carnatic.names import name_key
from grantha_carnatic.reference import Reference
from grantha_carnatic.tables import Definition, packaged_definitions
from grantha_catalogue.catalogue import Catalogue
from grantha_contracts.identity import Candidate, Entity, NameKind, Resolution
from grantha_contracts.model import Model

Verdict = Literal["alias", "new", "choose"]

_LONGEST_NAME = 120
_WAITING = """
    SELECT kind, mode() WITHIN GROUP (ORDER BY printed) AS name, min(status) AS status,
           count(DISTINCT witness_id) AS witnesses,
           (array_agg(candidates ORDER BY status, printed))[1] AS candidates,
           array_remove(array_agg(DISTINCT composer_id), NULL) AS composer_ids,
           (array_agg(DISTINCT krithi_id))[:3] AS krithi_ids
    FROM unresolved_names WHERE kind = coalesce(%s, kind)
    GROUP BY kind, key ORDER BY witnesses DESC, kind, key"""


class Refused(ValueError):
    """A name can't be defined as asked. The message says what to do instead."""


class WaitingName(Model):
    kind: NameKind
    name: str
    status: str
    witnesses: int
    candidates: tuple[Candidate, ...]
    """Best first."""
    composer_ids: tuple[str, ...]
    """In whose works it stands."""
    krithi_ids: tuple[str, ...]
    """Up to three that have it."""


def waiting_names(catalogue: Catalogue, kind: NameKind | None = None) -> list[WaitingName]:
    """Each unknown or ambiguous name once, however it is spelt, the commonest first."""
    return [WaitingName(**row) for row in catalogue.db.cursor(row_factory=dict_row).execute(_WAITING, [kind])]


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
        raise Refused("a composer's name can't depend on the composer")
    name, composer_id = checked(name), known(reference, "composer", composer).id if composer else None
    if verdict == "new":
        return Definition(name, _new(reference, kind, name, mela, parent, composer_id), composer_id)
    if not meaning:
        raise Refused(f"say which {kind} {name!r} means")
    meant, now = known(reference, kind, meaning), reference.resolve(kind, name)
    if verdict == "choose" and now.status != "ambiguous":
        raise Refused(f"{name!r} is not ambiguous but {now.status}. Make it an alias")
    if verdict == "choose" and meant not in [each.entity for each in now.candidates]:
        raise Refused(f"{name!r} means one of {candidates(now)}")
    own = Reference().resolve(kind, name).entity
    if own and own != meant and not composer_id and name_key(kind, name) == name_key(kind, own.name):
        raise Refused(f"{name!r} is {own.id}'s own name. To give it another meaning, name a composer")
    return Definition(name, meant, composer_id)


def known(reference: Reference, kind: NameKind, name: str, composer_id: str | None = None) -> Entity:
    """The entity that a curator means by an id or a name."""
    resolution = reference.resolve(kind, name, composer_id=composer_id)
    if entity := reference.entity(kind, name) or resolution.entity:
        return entity
    nearest = candidates(resolution)
    raise Refused(f"the {kind} {name!r} is {resolution.status}" + (f" (try {nearest})" if nearest else ""))


def checked(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > _LONGEST_NAME or re.search("[\0-\x1f\ud800-\udfff\ufffd]", name) or not match_key(name):
        raise Refused(f"{name[:40]!r} is no name: a name is up to {_LONGEST_NAME} characters, with letters")
    return name


def candidates(resolution: Resolution) -> str:
    return ", ".join(candidate.entity.id for candidate in resolution.candidates)


def aliases(catalogue: Catalogue, reference: Reference, entity: Entity) -> list[Definition]:
    """The other names that mean it today."""
    defined = catalogue.rows(
        "SELECT body ->> 'name' AS name, body ->> 'composerId' AS who FROM name_definitions"
    )
    named = [(name, composer_id) for name, each, composer_id in packaged_definitions() if each == entity]

    def means_it(name: str, composer_id: str | None) -> bool:
        now = reference.resolve(entity.kind, name, composer_id=composer_id)
        is_listed = now.status == "ambiguous" and entity in [each.entity for each in now.candidates]
        is_own = name_key(entity.kind, name) == name_key(entity.kind, entity.name)
        return (now.entity == entity or is_listed) and bool(composer_id or not is_own)

    return [
        Definition(name, entity, who) for name, who in dict.fromkeys(named + defined) if means_it(name, who)
    ]


def _new(
    reference: Reference,
    kind: NameKind,
    name: str,
    mela: int | None,
    parent: str | None,
    composer_id: str | None,
) -> Entity:
    if (mela and kind != "raga") or (parent and kind != "deity"):
        raise Refused("only a raga has a mela, and only a deity has a parent")
    now = reference.resolve(kind, name, composer_id=composer_id, mela=mela)
    is_homonym = composer_id and now.entity and mela not in (None, now.entity.mela)
    if now.entity and now.confidence == "HIGH" and not is_homonym:
        raise Refused(f"{name!r} already means {now.entity.id}. A namesake needs a composer and a mela")
    parent_id = known(reference, kind, parent).id if parent else None
    return reference.new_entity(kind, name, mela=mela, parent_id=parent_id)
