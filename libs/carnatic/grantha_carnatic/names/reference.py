"""Looking a printed name up. Nothing here creates an entity: what isn't known is reported as such."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from grantha_carnatic.names.keys import blurred, have_other_initials, name_key, readings, skeleton, undeclined
from grantha_carnatic.names.tables import Definition, packaged_definitions, rare_ids
from grantha_carnatic.text.scripts import script_of
from grantha_contracts.identity import Candidate, Entity, NameKind, Resolution

if TYPE_CHECKING:
    from grantha_contracts.events.judgements import NameDefined

_CANDIDATES = 5
_LEAST_CANDIDATE = 60
# Composers' names are long and few, so one wrong letter is forgiven. Short ragas differ by one letter.
_MISSPELT_COMPOSER = 93
# A name that is only the start of a known one, as Riti is of Ritigaula, suggests it with this score.
_CUT_SHORT, _AS_A_START = 4, 75
_IN_TAMIL = 75
_LONG_NAME = 10
_LABEL = re.compile(r"\(mela (\d\d?)\)")

_Scope = tuple[NameKind, str, str | None]
_Index = dict[tuple[NameKind, str], list[str]]


class Reference:
    """The packaged tables, overlaid with curators' definitions, of which the last for a name wins."""

    def __init__(self, definitions: Iterable[Definition] = ()) -> None:
        self._entities: dict[tuple[NameKind, str], Entity] = {}
        self._bearers: dict[NameKind, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._chosen: dict[_Scope, str] = {}
        for name, entity, composer_id in packaged_definitions():
            self._entities[entity.kind, entity.id] = entity
            key = name_key(entity.kind, name)
            if composer_id:
                self._chosen[entity.kind, key, composer_id] = entity.id
            else:
                self._bearers[entity.kind][key].add(entity.id)
        defined: set[_Scope] = set()
        for name, entity, composer_id in reversed(list(definitions)):
            scope = entity.kind, name_key(entity.kind, name), composer_id
            if scope not in defined:
                defined.add(scope)
                self._add(scope, entity)
        self._alike: _Index = defaultdict(list)
        self._native: _Index = defaultdict(list)
        self._tamil: _Index = defaultdict(list)
        for kind, bearers in self._bearers.items():
            for key in sorted(bearers):
                self._alike[kind, blurred(key)].append(key)
                self._native[kind, undeclined(key)].append(key)
                self._tamil[kind, skeleton(undeclined(key))].append(key)
        self._composers_near = lru_cache(maxsize=256)(self._composers_of_about)
        self._resolved = lru_cache(maxsize=8192)(self._resolve)

    def resolve(
        self, kind: NameKind, printed: str, *, composer_id: str | None = None, mela: int | None = None
    ) -> Resolution:
        """The composer and the claimed mela only choose among a name's meanings. They rule none out."""
        return self._resolved(kind, printed, composer_id, mela)

    def knows(self, kind: NameKind, printed: str) -> bool:
        """Whether the whole text is a name. It looks for no candidates, so it is quick to say no."""
        key = name_key(kind, printed)
        return any(self._is_common(kind, each) for each in self._keys_like(kind, key))

    def entity(self, kind: NameKind, entity_id: str) -> Entity | None:
        return self._entities.get((kind, entity_id))

    def entities(self, kind: NameKind) -> list[Entity]:
        return [entity for (of_kind, _), entity in sorted(self._entities.items()) if of_kind == kind]

    def new_entity(
        self, kind: NameKind, name: str, *, mela: int | None = None, parent_id: str | None = None
    ) -> Entity:
        """An entity with an id that is not taken, for a curator to define. A namesake is labelled."""
        latin = unicodedata.normalize("NFD", name).encode("ascii", "ignore").decode().lower()
        slug = "-".join(re.findall("[a-z]+", latin)) or name_key(kind, name)
        ids = chain([slug], [f"{slug}-{mela}"] if mela else [], (f"{slug}-{n}" for n in count(2)))
        free = next(each for each in ids if (kind, each) not in self._entities)
        name += f" (mela {mela})" if mela and name_key(kind, name) in self._bearers[kind] else ""
        return Entity(kind=kind, id=free, name=name, mela=mela, parent_id=parent_id)

    def _add(self, scope: _Scope, entity: Entity) -> None:
        kind, key, composer_id = scope
        self._chosen[scope] = entity.id
        if (kind, entity.id) not in self._entities:
            self._entities[kind, entity.id] = entity
        if composer_id is None:
            self._bearers[kind][name_key(kind, entity.name)].add(entity.id)
            self._bearers[kind][key].add(entity.id)

    def _is_common(self, kind: NameKind, key: str) -> bool:
        return key in self._bearers[kind] and bool(self._bearers[kind][key] - rare_ids(kind))

    def _resolve(self, kind: NameKind, printed: str, composer_id: str | None, mela: int | None) -> Resolution:
        key = name_key(kind, printed)
        mela = int(labelled[1]) if (labelled := _LABEL.search(printed)) else mela
        asked = Resolution(kind=kind, printed=printed, key=key, status="unknown", confidence="LOW")
        parts = [name_key(kind, part) for part in readings(kind, printed)]
        for confidence, keys in (
            ("HIGH", [key]),
            ("HIGH" if len(parts) == 1 else "MEDIUM", parts),
            ("MEDIUM", (alike for part in parts for alike in self._keys_like(kind, part))),
            ("MEDIUM", self._keys_in_script(kind, printed)),
            ("MEDIUM", self._misspelt(kind, key)),
        ):
            found = {entity_id for each in keys for entity_id in self._meant(kind, each, composer_id, mela)}
            meant = sorted(found if confidence == "HIGH" else found - rare_ids(kind) or found)
            entities = [self._entities[kind, found] for found in meant]
            if kind == "composer" and confidence != "HIGH":
                entities = [each for each in entities if not have_other_initials(printed, each.name)]
            if len(entities) == 1:
                return asked.but(status="resolved", confidence=confidence, entity=entities[0])
            if entities:
                candidates = tuple(Candidate(entity=entity, similarity=1) for entity in entities)
                return asked.but(status="ambiguous", candidates=candidates)
        return asked.but(candidates=self._nearest(kind, key))

    def _meant(self, kind: NameKind, key: str, composer_id: str | None, mela: int | None) -> set[str]:
        if composer_id and (kind, key, composer_id) in self._chosen:
            return {self._chosen[kind, key, composer_id]}
        bearers = self._bearers[kind].get(key, set())
        of_mela = {found for found in bearers if mela and self._entities[kind, found].mela == mela}
        chosen = self._chosen.get((kind, key, None))
        return of_mela if len(of_mela) == 1 else {chosen} if chosen else bearers

    def _keys_like(self, kind: NameKind, key: str) -> list[str]:
        alike = self._alike.get((kind, blurred(key)), [])
        if alike or kind != "composer":
            return alike
        known = self._composers_near(len(key))
        near = process.extract(key, known, scorer=fuzz.ratio, limit=None, score_cutoff=_MISSPELT_COMPOSER)
        return [each for each, _, _ in near]

    def _composers_of_about(self, length: int) -> list[str]:
        """The keys whose length alone doesn't keep them from being a misspelling of a key so long."""
        known = self._bearers["composer"]
        return [it for it in known if 200 * min(len(it), length) >= _MISSPELT_COMPOSER * (len(it) + length)]

    def _keys_in_script(self, kind: NameKind, printed: str) -> Iterator[str]:
        """The known keys that match a name as a southern script spells it, with its case ending."""
        key, script = undeclined(name_key(kind, printed)), script_of(printed)
        if script == "tamil":
            near = [*self._tamil.get((kind, skeleton(key)), ())]
            likeness = {each: fuzz.ratio(blurred(key), blurred(undeclined(each))) for each in near}
            yield from (each for each in near if likeness[each] >= max(_IN_TAMIL, *likeness.values()))
        elif script != "latin":
            yield from self._native.get((kind, key), ())

    def _misspelt(self, kind: NameKind, key: str) -> Iterator[str]:
        """The key of a long raga name that is one letter away, if no other raga is near it."""
        if kind == "raga" and len(key) >= _LONG_NAME:
            near = process.extract(
                key, list(self._bearers[kind]), scorer=Levenshtein.distance, score_cutoff=2, limit=None
            )
            if len({found for each, _, _ in near for found in self._bearers[kind][each]}) == 1:
                yield from (each for each, slips, _ in near if slips == 1 and each[:2] == key[:2])

    def _nearest(self, kind: NameKind, key: str) -> tuple[Candidate, ...]:
        bearers = self._bearers[kind]
        best: dict[str, float] = {}
        near = process.extract(
            key, list(bearers), scorer=fuzz.ratio, limit=None, score_cutoff=_LEAST_CANDIDATE
        )
        cut_short = [known for known in bearers if len(key) >= _CUT_SHORT and known.startswith(key)]
        for known, score in [
            *((known, score) for known, score, _ in near),
            *((it, _AS_A_START) for it in cut_short),
        ]:
            for found in bearers[known]:
                best[found] = max(best.get(found, 0), round(score / 100, 2))
        ranked = sorted(best, key=lambda found: (-best[found], found))[:_CANDIDATES]
        return tuple(
            Candidate(entity=self._entities[kind, found], similarity=best[found]) for found in ranked
        )


@lru_cache(maxsize=2)
def reference_of(*definitions: Definition) -> Reference:
    """The packaged tables plus these definitions. It is cached, as it takes a tenth of a second to make."""
    return Reference(definitions)


def reference_with(*defined: "NameDefined") -> Reference:
    in_force = (each for each in defined if not each.is_withdrawn)
    return reference_of(*(Definition(each.name, each.entity, each.composer_id) for each in in_force))
