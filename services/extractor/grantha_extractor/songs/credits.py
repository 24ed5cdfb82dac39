"""What a document says of its songs outside their headers."""

from collections.abc import Iterable, Iterator, Sequence

from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.identity import NameKind
from grantha_extractor.headers.fields import name_in
from grantha_extractor.headers.statements import BYLINE, composer_in, labelled_within, names_within, told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.songs.songs import Song
from grantha_extractor.text.known import id_of
from grantha_extractor.text.lines import Line

_LONGEST_CREDIT, _NEAR = 90, 12


def composer_of(songs: Sequence[Song]) -> str | None:
    """The one composer whom the front matter credits. Beside a lone song, a mention is enough."""
    first = songs[0].renderings[0]
    of_the_book = (it for it in first.head if it.role != "header" or it.shows(sign.FIRST) or len(songs) == 1)
    head = [line for line in of_the_book if not ((named := composer_in(line.text)) and named[1])]
    names = list(_credited([*songs[0].before, *head]))
    if len(songs) == 1:
        names = names or [name for line in _above(songs[0]) for name in names_within(line.text, "composer")]
        names = names or list(_credited(songs[0].after[:_NEAR]))
        authors = (name_in(found["who"]) for line in first.head if (found := BYLINE.match(line.text)))
        names = names or [name for name in authors if 0 < name.count(" ") < 4 and not name.islower()]
    known = [name for name in names if id_of("composer", name)]
    if len({id_of("composer", name) or sound(name) for name in known or names}) != 1:
        return None
    script = script_of(first.opening)
    return max(known or names, key=lambda name: script_of(name) == script)


def mentioned(song: Song) -> dict[str, str]:
    """The one raga and the one tala that the sentences above a lone song name."""
    kinds: tuple[NameKind, ...] = ("raga", "tala")
    above = [it for it in _above(song) if is_english(it.text) or it.shows(sign.PROSE)]
    names = {kind: [name for it in above for name in labelled_within(it.text, kind)] for kind in kinds}
    return {kind: each[0] for kind, each in names.items() if len({id_of(kind, it) for it in each}) == 1}


def _above(song: Song) -> list[Line]:
    first = song.renderings[0]
    byline = first.body[:2] if first.body and first.body[0].shows(sign.MENTION) else []
    is_introduced = byline[1:] and byline[1].shows(sign.PROSE)
    return [
        it for it in (*song.before[-_NEAR:], *first.head, *byline * bool(is_introduced)) if not it.is_link
    ]


def _credited(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        if len(line.text) < _LONGEST_CREDIT and not line.is_link and not line.shows(sign.LISTED):
            told, named = told_in(line.text), composer_in(line.text)
            is_stated = told.values and (told.sureness == "labelled" or not told.lead)
            if name := name_in(told.values.get("composer", "")) if is_stated else named and named[0]:
                yield name
