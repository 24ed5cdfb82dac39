"""Where it is sung: a temple that a source states, that the lyric names, or that its deity's name shows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from grantha_carnatic.text.keys import loosen, match_key
from grantha_carnatic.text.mentions import Lexicon, Mention, stem_of
from grantha_contracts.composition import Attribution, Composition
from grantha_contracts.lore import ProposedDeity, ProposedTemple, Temple
from grantha_contracts.model import Level
from grantha_enricher.deity import family_of
from grantha_enricher.passages import Passages

_Found = dict[str, list[str]]
"""The evidence, by temple."""
_Part = tuple[str, Sequence[str]]
_AVATARS = ("rama", "krishna", "narasimha")
"""A song to one of them is not of a temple of Vishnu that it mentions."""
_HONORIFIC = re.compile("(?:sri|tiru|ma(?:ha)?|ten)?[vy]?")
_UNMISTAKABLE = 8
"""A name of so many sounds is not met by chance, so it counts inside a compound too."""


class Temples:
    def __init__(self, temples: Sequence[Temple]) -> None:
        self.by_id = {temple.id: temple for temple in temples}
        self._places = Lexicon((name, temple.id) for temple in temples for name in temple.sung_as)
        self._murtis = Lexicon((name, temple.id) for temple in temples for name in temple.murtis)

    def temple_of(
        self, composition: Composition, passages: Passages, deity: ProposedDeity | None
    ) -> ProposedTemple | None:
        if composition.temple:
            return self._stated(composition, composition.temple, deity)
        if not deity:
            return None
        parts = [(part, words) for part, words in passages.words if part != "meaning"]
        named = self._found(self._places, parts, deity)
        opening = self._found(self._murtis, parts[:2], deity)
        anywhere = self._found(self._murtis, parts, deity)
        steps: list[tuple[_Found, str, Level]] = [
            ({each: named[each] + anywhere[each] for each in named if each in anywhere}, "named", "HIGH"),
            (named, "named", "MEDIUM"),
            (opening, "inferred", "MEDIUM"),
        ]
        for found, method, confidence in steps:
            if found:
                chosen = self._of_deity(found, deity) or [each for each in found if each in opening]
                if len(found) > 1 and len(chosen) != 1:
                    return None  # a lyric that lists temples is of none of them
                temple_id = next(iter(found)) if len(found) == 1 else chosen[0]
                grounds = Attribution(
                    witness_id=passages.witness_id,
                    method=method,
                    evidence=tuple(found[temple_id]),
                    confidence=confidence,
                )
                return self.proposed(temple_id, grounds)
        return None

    def proposed(self, temple_id: str, attribution: Attribution) -> ProposedTemple:
        temple = self.by_id[temple_id]
        name = f"{temple.name}, {temple.place}" if temple.place else temple.name
        return ProposedTemple(
            id=temple.id,
            name=name,
            place=temple.place,
            coordinates=temple.coordinates,
            attribution=attribution,
        )

    def _stated(self, composition: Composition, printed: str, deity: ProposedDeity | None) -> ProposedTemple:
        """By its name; and where that is a town's or is shared, by the deity and the place."""
        said = _sound(f"{printed} {composition.temple_location or ''}")
        here = [
            each
            for each in self.by_id.values()
            if _any_in(said, [each.place or "", *each.names, *each.sung_as])
        ]
        called = [each for each in self.by_id.values() if _any_in(_sound(printed), [each.name])]
        matches = (
            [each for each in called if each in here]
            or here
            or ([] if composition.temple_location else called)
        )
        ids = [each.id for each in matches if not deity or len(matches) == 1 or self._hosts(each.id, deity)]
        ids = self._of_deity(ids, deity) or ids if deity else ids
        grounds = composition.provenance.get("temple", Attribution()).but(
            method="stated", evidence=(printed,)
        )
        if len(ids) == 1:
            return self.proposed(ids[0], grounds.but(confidence="HIGH"))
        return ProposedTemple(
            id=None,
            name=printed,
            place=composition.temple_location,
            attribution=grounds.but(confidence="LOW"),
        )

    def _found(self, lexicon: Lexicon[str], parts: Iterable[_Part], deity: ProposedDeity) -> _Found:
        found: dict[str, dict[str, str]] = {}
        for part, words in parts:
            for name, temple_id, _, _ in _whole_names(lexicon, words):
                if self._hosts(temple_id, deity):
                    found.setdefault(temple_id, {}).setdefault(name, f"{name} ({part})")
        return {temple_id: list(evidence.values()) for temple_id, evidence in found.items()}

    def _hosts(self, temple_id: str, deity: ProposedDeity) -> bool:
        hosted = self.by_id[temple_id].deity_ids
        is_form = deity.id != family_of(deity.id)
        if deity.id in _AVATARS:
            return not hosted or deity.id in hosted
        return (
            not hosted
            or deity.id in hosted
            or (family_of(deity.id) in (hosted if is_form else map(family_of, hosted)))
        )

    def _of_deity(self, temple_ids: Iterable[str], deity: ProposedDeity) -> list[str]:
        exact = [each for each in temple_ids if deity.id in self.by_id[each].deity_ids]
        return exact if len(exact) == 1 else []


def _whole_names(lexicon: Lexicon[str], words: Sequence[str]) -> Iterator[Mention[str]]:
    """A short name must open a word and keep its last vowel: Uḍupi is not in `paramātmuḍu parama`."""
    key = "".join(words)
    for mention in lexicon.mentions(key):
        name, _, start, end = mention
        opens = max(at for at in accumulate(map(len, words), initial=0) if at <= start)
        ending = ("ai", "ay") if name.endswith("ai") else ("i", "y") if name.endswith("i") else ""
        is_whole = stem_of(name) == match_key(name) or key.startswith(ending, end)
        if end - start >= _UNMISTAKABLE or (is_whole and _HONORIFIC.fullmatch(key, opens, start)):
            yield mention


def _sound(name: str) -> str:
    return loosen(match_key(name.lower().replace("temple", "")))


def _any_in(said: str, names: Iterable[str]) -> bool:
    return any(len(sound := _sound(name).rstrip("anr")) >= 4 and sound in said for name in names)
