"""Which renderings are songs, and which only go on with one, print it again, or are no song at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from rapidfuzz.fuzz import ratio

from grantha_carnatic.text.scripts import script_of, sound
from grantha_extractor.headers.naming import opens_with
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.sections.copies import echoes
from grantha_extractor.songs.renderings import Rendering
from grantha_extractor.text.lines import Line, Role, Weighing
from grantha_extractor.text.marked import OF_SECTIONS
from grantha_extractor.text.ragamalika import names_ragamalika

_LEAST_UNLABELLED_LINES = 4


@dataclass
class Song:
    renderings: list[Rendering]
    before: list[Line] = field(default_factory=list)
    after: list[Line] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        every = [line for each in self.renderings for line in (*each.before, *each.head, *each.body)]
        return every[len(self.renderings[0].before) :]


def songs_in(
    renderings: Iterable[Rendering],
    may_start: Callable[[Sequence[Line]], bool] = lambda _: True,
    *,
    has_labels: bool = False,
) -> list[Song]:
    """`may_start` says whether the marks allow a song that opens with some lines."""
    every = list(renderings)
    has_labels = has_labels or any(each.sung and _is_labelled(each) for each in every)
    songs: list[Song] = []
    passed: list[Line] = []
    for each, following in zip_longest(every, every[1:]):
        each.before, passed = passed + each.before, []
        last = songs[-1] if songs else None
        if last and not each.before:
            _take_trailing_fields(last, each)
        is_marked_start = each.start_mark and not each.sung
        if following and (is_marked_start or ((each.titles or not last) and _heads(each, following))):
            following.head[:0], following.before = [*each.head, *each.body, *following.before], each.before
        elif last and _goes_on(last, each):
            _append(last.renderings[-1], each)
        elif last and _is_copy(last, each):
            last.renderings.append(each)
        elif (
            _is_marked_as_song(each)
            or _is_without_words(each)
            or (
                each.sung
                and (each.start_mark or may_start([*each.head, *each.body]))
                and not _opens_a_list(each, following)
                and (_is_labelled(each) or _is_verse(each, among_labelled=has_labels))
                and not (last and _is_marked_as_sung(each) and not each.count(sign.PALLAVI, sign.FIELD))
            )
        ):
            songs.append(Song([each]))
            (last.after if last else songs[0].before).extend(each.before)
        elif last and (_is_marked_as_sung(each) or (each.sung and not may_start([*each.head, *each.body]))):
            _append(last.renderings[-1], each)
        elif _is_marked_as_sung(each):
            songs.append(Song([each], list(each.before)))
        else:
            passed = [*each.before, *(_recast(line, "furniture") for line in (*each.head, *each.body))]
    if songs:
        songs[-1].after += passed
    return songs


def _is_marked_as_song(rendering: Rendering) -> bool:
    """A habit also holds for a preface's heading, so a song that only a habit starts must have some verse."""
    mark, verse = rendering.start_mark, rendering.count(sign.VERSE, sign.CLOSING_LABEL)
    is_verse = verse >= max(2, len(rendering.sung) / 2, rendering.count(sign.ENGLISH) / 4)
    return bool(mark and rendering.sung and (mark.by != "habit" or is_verse))


def _is_marked_as_sung(rendering: Rendering) -> bool:
    marks = (line.marked("lyric", *OF_SECTIONS) for line in rendering.body)
    return bool(rendering.sung) and any(mark and mark.by != "habit" for mark in marks)


def _opens_a_list(rendering: Rendering, following: Rendering | None) -> bool:
    """Whether it is only the start of an index, whose column heads and first entries can look like a song."""
    below = [*rendering.body, *(following.before[:12] if following else ())]
    is_long = len(rendering.sung) > (2 if rendering.count(sign.SERIAL) else 5)
    return not (rendering.first_heading or is_long) and sum(line.shows(sign.LISTED) for line in below) > 3


def _heads(rendering: Rendering, following: Rendering) -> bool:
    """Whether it is the title or the header of the following rendering, from which other lines part it."""
    if not (rendering.sung or following.head) and "raga" in rendering.fields:
        return bool(following.first_heading or following.count(sign.SWARAS))
    if len(rendering.sung) > 1 or rendering.first_heading or following.titles:
        return False
    is_bare = not (rendering.sung and rendering.fields)
    return is_bare and any(opens_with(following.opening, it.text, anywhere=True) for it in rendering.titles)


def _is_without_words(rendering: Rendering) -> bool:
    """Whether it is a composer's piece of which only the swaras are given. An exercise has no pallavi."""
    is_named = {"raga", "composer"} <= rendering.fields and rendering.count(sign.PALLAVI)
    return bool(is_named and not rendering.sung and rendering.count(sign.SWARAS))


def _is_labelled(rendering: Rendering) -> bool:
    return bool(
        rendering.count(sign.PALLAVI, sign.SERIAL)
        or (rendering.count(sign.MAYBE_PALLAVI) and rendering.first_heading)
        or rendering.count(sign.SECTION, sign.CLOSING_LABEL) > 1
        or (
            rendering.count(sign.VERSE, sign.UNDER_SWARAS) > len(rendering.sung) / 2
            and rendering.fields & {"raga", "tala"}
            and rendering.count(sign.FIELD, sign.KNOWN_NAME, sign.TITLE_AND_FIELD)
        )
    )


def _is_verse(rendering: Rendering, *, among_labelled: bool) -> bool:
    """Whether lines with no label at all are a song. In a book that labels its songs, most such are not."""
    sung = [line for line in rendering.body if line.role == "lyric"]
    verse = sum(1 + line.shows(sign.LONG) for line in sung if line.shows(sign.VERSE))
    is_named = any(line.shows(sign.ECHOED, sign.USUAL_OPENING) for line in rendering.titles)
    if verse < max(2, 0.6 * len(sung)) or sum(line.shows(sign.PROSE) for line in rendering.body) > verse:
        return False
    if among_labelled and rendering.count(sign.NOTICE, sign.ENGLISH) > 1:  # a title page
        return False
    if is_named or (rendering.titles and "composer" in rendering.fields and not among_labelled):
        return True
    marked = sum(line.shows(sign.BARRED, sign.RHYME, sign.CLOSING_LABEL) for line in sung)
    return verse >= _LEAST_UNLABELLED_LINES and (
        not among_labelled or (bool(rendering.titles) and marked > verse / 2)
    )


def _goes_on(song: Song, rendering: Rendering) -> bool:
    last = song.renderings[-1]
    if rendering.count(sign.SERIAL) or not (rendering.head or rendering.body):
        return False
    if not rendering.sung:
        return not rendering.titles and not rendering.before and bool(rendering.fields or rendering.body)
    heading = rendering.first_heading
    if not rendering.head and len(rendering.body) > 1 and rendering.body[1].shows(sign.ASIDE):
        # This is a last cue to the pallavi, and the song's notes follow it.
        return rendering.sung[0] not in rendering.body[0].text and not rendering.before
    is_ragamalika = any(names_ragamalika(line.text) for line in song.renderings[0].head)
    if is_ragamalika and rendering.fields == {"raga"} and not rendering.count(sign.PALLAVI):
        return True
    is_suladi = "raga" in song.renderings[0].fields and rendering.fields == {"tala"}
    if is_suladi and not (heading or rendering.titles or rendering.before):  # it changes tala at each stanza
        return True
    if heading and heading.shows(sign.SECTION):
        return "tala" not in rendering.fields or not rendering.titles
    if script_of(rendering.opening) != script_of(last.opening) or rendering.count(sign.CAPTION):
        return False
    if heading and not rendering.head:  # the pallavi: below an opening verse, or written out again
        return not last.count(sign.PALLAVI, sign.MAYBE_PALLAVI, sign.SECTION) or echoes(
            rendering.sung[0], last.sung[0]
        )
    if heading or rendering.before:
        return False
    if rendering.titles:  # a refrain that stands alone looks like one
        return not rendering.fields and echoes(rendering.titles[0].text, last.sung[0], 85)
    return "tala" not in rendering.fields and ("tala" in last.fields or "raga" not in rendering.fields)


def _take_trailing_fields(song: Song, rendering: Rendering) -> None:
    """Fields between a lyric and the next title are that lyric's, if it has none of them above it."""
    above = list(takewhile(lambda line: line.role != "title", rendering.head))
    stating = [line for line in above if line.role == "header"]
    fields = {field for line in stating for field in told_in(line.text).values}
    is_parted = rendering.titles and (rendering.titles[0].after_gap or rendering.titles[0].after_rule)
    is_labelled = fields and all(line.shows(sign.FIELD) for line in stating) and not stating[0].after_rule
    if is_parted and is_labelled and fields.isdisjoint(song.renderings[0].fields):
        song.renderings[-1].body += above
        del rendering.head[: len(above)]


def _append(rendering: Rendering, more: Rendering) -> None:
    """Continues a rendering with `more`, in whose head a field changes the raga and a title is sung."""
    head = [_recast(it, "lyric") if it.role == "title" and not it.marked("title") else it for it in more.head]
    rendering.body += [*more.before, *head, *more.body]
    rendering.has_aside = rendering.has_aside or more.has_aside


def _is_copy(song: Song, rendering: Rendering) -> bool:
    """Whether it prints the song again, in another script or under a caption. Two songs may open alike."""
    if not rendering.sung or rendering.count(sign.SERIAL):
        return False
    is_new_script = script_of(rendering.opening) not in {script_of(each.opening) for each in song.renderings}
    if any(echoes(rendering.opening, each.opening, 66 if is_new_script else 85) for each in song.renderings):
        is_same = any(_is_respelt(rendering, each) for each in song.renderings)
        return (
            is_new_script or is_same or bool(rendering.count(sign.CAPTION)) or "raga" not in rendering.fields
        )
    is_other_script = script_of(rendering.opening) != script_of(song.renderings[0].opening)
    is_unnamed = not rendering.titles and not rendering.before
    return is_unnamed and bool(rendering.count(sign.CAPTION) or (is_other_script and not rendering.fields))


def _is_respelt(rendering: Rendering, original: Rendering) -> bool:
    text, other = "".join(rendering.sung), "".join(original.sung)
    return text != other and ratio(sound(text), sound(other)) > 85


def _recast(line: Line, role: Role) -> Line:
    assert line.verdict
    rival: Role | None = "lyric" if line.role == "lyric" else None
    return line._replace(verdict=Weighing(role, line.verdict.signs, rival))
