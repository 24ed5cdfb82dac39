"""Names each way in which a witness departs from the voted structure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from grantha_contracts.proposal import Dissent, DissentKind
from grantha_contracts.record import Witness
from grantha_voter.alignment import Piece, SungSection
from grantha_voter.moves import moves

_OPENING_WORDS = 4


def dissents(
    witness: Witness, own: Sequence[SungSection], voted: Sequence[SungSection], pieces: Sequence[Piece]
) -> list[Dissent]:
    said = partial(Dissent, witness_id=witness.id, source_name=witness.record.source_name)
    found = [said(kind=kind, description=what) for kind, what in _departures(own, voted, pieces)]
    placed: dict[int, str] = defaultdict(str)
    for piece in pieces:
        if piece.voted_order is not None:
            placed[piece.voted_order] += f"{piece.text}\n"
    names = _names(voted)
    for its, mine, line in moves(placed, {stanza.order: f"{stanza.text}\n" for stanza in voted}):
        what = f"has “{_opening(line)} …” in the {names[mine]}, not the {names[its]}"
        found.append(said(kind="moved", description=what, voted_order=its, own_order=mine))
    return found


def _opening(text: str) -> str:
    return " ".join(text.split()[:_OPENING_WORDS])


def _departures(
    own: Sequence[SungSection], voted: Sequence[SungSection], pieces: Sequence[Piece]
) -> Iterator[tuple[DissentKind, str]]:
    own_name, voted_name = _names(own), _names(voted)
    placed = [(piece.own_order, piece.voted_order) for piece in pieces if piece.voted_order is not None]
    parts_of = {stanza.order: [mine for mine, its in placed if its == stanza.order] for stanza in voted}
    voted_type = {stanza.order: stanza.type for stanza in voted}
    for order, parts in parts_of.items():
        if not parts:
            yield "fewer", f"lacks the {voted_name[order]}"
        elif len(parts) > 1:
            yield "split", f"splits the {voted_name[order]} into its {_listed(own_name, parts)}"
    for stanza in own:
        name = own_name[stanza.order]
        holds = [its for mine, its in placed if mine == stanza.order]
        if not holds:
            opening = _opening(stanza.text)
            yield "more", f"adds its {name}" + (f", “{opening} …”" if opening else "")
        elif len(holds) > 1:
            yield "merged", f"runs the {_listed(voted_name, holds)} together as its {name}"
        elif len(parts_of[holds[0]]) == 1 and voted_type[holds[0]] != stanza.type:
            yield "relabelled", f"calls the {voted_name[holds[0]]} its {name}"
    for (_, earlier), (_, later) in pairwise(placed):
        if later < earlier:
            yield "reordered", f"puts the {voted_name[later]} after the {voted_name[earlier]}"


def _names(stanzas: Sequence[SungSection]) -> dict[int, str]:
    """`pallavi`, and `charanam 2` where there are several."""
    names = {}
    for stanza in stanzas:
        alike = [other.order for other in stanzas if other.type == stanza.type]
        name = "untyped section" if stanza.type == "OTHER" else stanza.type.lower().replace("_", " ")
        names[stanza.order] = f"{name} {alike.index(stanza.order) + 1}" if len(alike) > 1 else name
    return names


def _listed(names: dict[int, str], orders: Sequence[int]) -> str:
    *others, last = (names[order] for order in orders)
    return f"{', '.join(others)} and {last}"
