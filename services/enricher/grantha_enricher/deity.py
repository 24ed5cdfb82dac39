"""Who is sung: as a source states it, or else by the epithets in the title and the lyric.

Nothing is guessed: past the pallavi, a name needs a second one, or the composer's habit, to bear it out.
"""

from collections import Counter

from grantha_carnatic.names.facts import PACKAGED, KnownFacts
from grantha_contracts.composition import Attribution, Composition
from grantha_contracts.lore import ProposedDeity
from grantha_enricher.address import is_to_a_teacher
from grantha_enricher.clues import (
    WEIGHTS,
    Clue,
    clues_in,
    deities,
    family_of as family_of,
)
from grantha_enricher.passages import Passages

_PARENTS = {
    "ayyappa": ("shiva", "vishnu"),
    "ganesha": ("shiva", "devi"),
    "subrahmanya": ("shiva", "devi", "vishnu"),
}
_LEAST = 2
_LEAD = 2
"""How many times the runner-up's score a deity needs, unless the title names it."""


def proposed(deity_id: str, attribution: Attribution) -> ProposedDeity | None:
    entity = deities().get(deity_id)
    if not entity:
        return None
    return ProposedDeity(id=entity.id, name=entity.name, parent_id=entity.parent_id, attribution=attribution)


def deity_of(
    composition: Composition, passages: Passages, facts: KnownFacts = PACKAGED
) -> ProposedDeity | None:
    if composition.deity:
        stated = composition.provenance.get("deity", Attribution())
        return proposed(
            composition.deity_id or "",
            stated.but(method="stated", evidence=(composition.deity,), confidence="HIGH"),
        )
    clues = list(clues_in(passages))
    if is_to_a_teacher(passages) and all(clue.part == "lyric" for clue in clues):
        return None
    usual = facts.of_composer(composition.composer_id).deity_id
    usual = usual if usual in deities() else None  # a deity that a curator has added has no epithets
    family, score, runner_up = _leader(clues, usual)
    own = [clue for clue in clues if family_of(clue.deity.id) == family]
    is_usual = bool(usual) and family_of(usual or "") == family
    if score < _LEAST:
        return _a_goddess(passages, own) if passages.is_feminine and family == "devi" else None
    if len(own) == 1 and own[0].part in ("lyric", "meaning") and not is_usual:
        return None
    is_unusual = usual and not is_usual and len(own) == 1
    is_outweighed = (
        (len(own) == 1 and runner_up >= WEIGHTS["pallavi"])
        if own[0].part == "title"
        else score < (runner_up + 1 if is_usual else _LEAD * runner_up)
    )
    if is_outweighed or (is_unusual and own[0].part != "title"):
        return None
    attribution = Attribution(
        witness_id=passages.witness_id,
        method="epithets",
        evidence=tuple(map(str, own[:6])),
        confidence="HIGH" if own[0].part == "title" else "MEDIUM",
    )
    return proposed(_form_of(family, own, usual), attribution)


def _leader(clues: list[Clue], usual: str | None) -> tuple[str, int, int]:
    """The family with the highest score, that score, and the next. The opening epithet breaks a tie."""
    scores = Counter[str]()
    for clue in clues:
        opens = clue is clues[0] and clue.part != "lyric"
        scores[family_of(clue.deity.id)] += WEIGHTS[clue.part] + opens
    for child, parents in _PARENTS.items():  # a song to a child names the parents, and seldom the reverse
        if scores[child] >= _LEAST and all(
            clue.part == "lyric" for clue in clues if family_of(clue.deity.id) in parents
        ):
            for parent in parents:
                del scores[parent]
    if usual and family_of(usual) in scores:  # one clue is enough for the god whom the composer mostly sings
        scores[family_of(usual)] += _LEAST
    (family, score), (_, runner_up) = [*scores.most_common(2), ("", 0), ("", 0)][:2]
    return family, score, runner_up


def _form_of(family: str, own: list[Clue], usual: str | None) -> str:
    """Any goddess may be called Amba in a title, but a god's name there is his own.

    Without such a name, a form needs most of the clues, or one if the composer mostly sings it.
    """
    deciding = ("title",) if own[0].part == "title" and family != "devi" else ("title", "pallavi")
    forms = Counter(clue.deity.id for clue in own)
    opening = {clue.deity.id for clue in own if clue.part == "pallavi"} - {family}
    is_commonest = forms[usual or ""] == max(forms.values()) and (not opening or usual in opening)
    if usual and usual != family and own[0].part != "title" and is_commonest:
        return usual
    if named := next(
        (clue.deity.id for clue in own if clue.deity.id != family and clue.part in deciding), None
    ):
        return named
    if usual and usual in forms and usual != family:
        return usual
    ((form, count),) = forms.most_common(1)
    return form if count >= _LEAST and 2 * count > len(own) and own[0].part != "title" else family


def _a_goddess(passages: Passages, own: list[Clue]) -> ProposedDeity | None:
    evidence = ("its epithets are feminine", *map(str, own))
    return proposed(
        "devi",
        Attribution(
            witness_id=passages.witness_id, method="epithets", evidence=evidence, confidence="MEDIUM"
        ),
    )
