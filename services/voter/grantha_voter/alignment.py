"""Places a lyric's sections in the voted structure by their text. Every word ends up in exactly one piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from grantha_carnatic.collation.wording import Wording, loose_word_key, phrase_key
from grantha_contracts.record import LyricVariant, Section, SectionType
from grantha_voter.links import Link, SectionSounds, link, nearly_equal

_OPENING = 14
_ONE_OF_A_KIND: frozenset[SectionType] = frozenset({"PALLAVI", "ANUPALLAVI", "SAMASHTI_CHARANAM"})


@dataclass(frozen=True)
class SungSection:
    """A section with its text, which may be empty."""

    order: int
    type: SectionType
    text: str

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.text, loose_word_key)

    @property
    def passage(self) -> SectionSounds:
        return SectionSounds(self.type, self.wording.sounds)


@dataclass(frozen=True)
class Piece:
    """A section of a witness, or a part of one, and the voted section that it answers to."""

    own_order: int
    voted_order: int | None
    text: str
    first_line: int = 0
    """The line of the witness's section on which it starts."""


def stanzas(sections: Sequence[Section], variant: LyricVariant | None) -> list[SungSection]:
    """A stanza for each section, and one of type OTHER for any text that has no section."""
    types = {section.order: section.type for section in sections}
    texts: dict[int, list[str]] = {order: [] for order in types}
    for part in variant.sections if variant else ():
        texts.setdefault(part.section_order, []).append(part.text)
    return [SungSection(order, types.get(order, "OTHER"), "\n".join(parts)) for order, parts in texts.items()]


def align(own: Sequence[SungSection], voted: Sequence[SungSection]) -> list[Piece]:
    """The pieces of `own`, in its order."""
    if len(own) == len(voted) and (all(map(_same, own, voted)) or all(map(_open_alike, own, voted))):
        return [Piece(mine.order, its.order, mine.text) for mine, its in zip(own, voted, strict=True)]
    links = link([stanza.passage for stanza in own], [stanza.passage for stanza in voted])
    linked = {index: list(found) for index, found in groupby(links, lambda found: found.own.section)}
    taken = {found.voted.section for found in links}
    free = [stanza for index, stanza in enumerate(voted) if index not in taken]
    pieces: list[Piece] = []
    for index, stanza in enumerate(own):
        if index in linked:
            pieces += _cut(stanza, linked[index], voted)
        else:
            pieces.append(Piece(stanza.order, _claim_by_heading(stanza, free), stanza.text))
    return pieces


def _same(mine: SungSection, its: SungSection) -> bool:
    sounds = phrase_key(mine.text)
    return nearly_equal(sounds, phrase_key(its.text)) and (bool(sounds) or mine.type == its.type)


def _open_alike(mine: SungSection, its: SungSection) -> bool:
    """If all do, a line that has moved must not draw its section after it."""
    openings = [each.wording.sounds[:_OPENING] for each in (mine, its)]
    return mine.type == its.type and all(openings) and nearly_equal(*openings)


def _claim_by_heading(stanza: SungSection, free: list[SungSection]) -> int | None:
    """A heading decides only where text can't: there is none, or a krithi has but one such section.

    Two unlike charanams are two charanams, even if each is the only one that its witness prints.
    """
    for other in free:
        no_text = not (stanza.passage.sounds and other.passage.sounds)
        if other.type == stanza.type and (no_text or stanza.type in _ONE_OF_A_KIND):
            free.remove(other)
            return other.order
    return None


def _cut(stanza: SungSection, links: Sequence[Link], voted: Sequence[SungSection]) -> Iterator[Piece]:
    """Cuts a section where each further voted section starts in it."""
    starts = sorted(stanza.wording.break_near(found.own.start) for found in links[1:])
    for found, (start, end) in zip(links, pairwise([0, *starts, len(stanza.text)]), strict=True):
        if text := stanza.text[start:end].strip():
            line = stanza.text.count("\n", 0, start)
            yield Piece(stanza.order, voted[found.voted.section].order, text, line)
