"""What may be wrong with a reading. Each doubt is a warning that points at its line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from grantha_carnatic.text.legibility import malformed_words
from grantha_contracts.record import ReadingWarning
from grantha_extractor.roles import weights as sign
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.text.known import is_known
from grantha_extractor.text.lines import Header, Line, Passage
from grantha_extractor.text.ragamalika import names_ragamalika
from grantha_extractor.text.swaras import is_in_syllables

SERIOUS = 0.3
"""A cost that makes a reading LOW by itself."""

DOUBTS: dict[str, tuple[float, str]] = {
    "rival-reading": (SERIOUS, "This line could as well be lyric as not"),
    "passed-over": (SERIOUS, "Lines like verse are in no song's lyric"),
    "furniture": (0, "Lines around the song were taken for the page's or the book's own"),
    "stanza-break": (SERIOUS, "Nothing shows whether a new section starts here, or which"),
    "no-headings": (0.25, "Several stanzas without headings were read as one"),
    "by-gaps": (0.1, "The sections are told by their gaps alone"),
    "no-labels": (SERIOUS, "No heading, raga or title shows that these lines are one whole song"),
    "odd-order": (SERIOUS, "The sections are not in a usual order"),
    "long-section": (SERIOUS, "This section is long enough to be several"),
    "not-lyric": (SERIOUS, "This line of the lyric has a label, a number or words that are not sung"),
    "malformed-text": (SERIOUS, "The lyric has syllables that its script can't have"),
    "misspelt": (0.05, "A word of the lyric has a syllable that its script can't have"),
    "legacy-font": (SERIOUS, "Lines in a font's own code were left out"),
    "unknown-name": (0.05, "This name is not in the tables"),
    "odd-name": (SERIOUS, "This is not in the tables, and doesn't look like a name"),
    "missed-field": (SERIOUS, "This line may state a raga, a tala or a composer that was not read"),
    "missed-heading": (SERIOUS, "This line names a section, but was not read as a heading"),
    "broken-lines": (SERIOUS, "Most lines of the lyric are scraps, as the cells of a table are"),
    "odd-title": (SERIOUS, "This line has the lyric's first words, and the title that was read has not"),
    "lost-script": (SERIOUS, "The lyric is printed in another script too, which was not read"),
    "uneven-scripts": (SERIOUS, "The lyric is much shorter in this script than in another"),
    "two-headers": (SERIOUS, "This is a second raga, a title or a song's number, so a song may start here"),
    "no-header": (SERIOUS, "Unlike the song above, this has no title, raga or tala, so it may be part of it"),
    "numbers-skip": (SERIOUS, "The songs' numbers skip here, so two may be joined or one cut"),
    "repeated-title": (SERIOUS, "Several songs of the document have this title"),
    "repeated-lyric": (SERIOUS, "An earlier song of the document has the same lyric"),
    "syllables": (0.15, "The lyric is made from the syllables under swaras, so its words are not parted"),
    "no-words": (SERIOUS, "The document gives only the swaras of this piece"),
    "mark-unmet": (SERIOUS, "The reading could not follow the mark on this line"),
    "no-lyric": (0, "A passage beside this song has no lyric, and gave no record"),
    "unplaced-header": (0, "Lines above the lyric that state no field"),
    "unplaced-text": (0, "Lines that are neither lyric nor heading"),
}
NOTATION_SKIPPED = ReadingWarning.model_construct(
    code="notation-skipped", message="The lyric is printed again with its swaras"
)
_MOST_QUOTED = 200
_SHORTEST_SONG = 40
_EXCUSED = (
    sign.UNMAPPED,
    sign.LINK,
    sign.RECURS,
    sign.LISTED,
    sign.ENGLISH,
    sign.NOTICE,
    sign.SOME_ENGLISH,
    sign.WORDLESS,
)
_OF_A_SONG = (
    sign.MARKED_START,
    sign.PALLAVI,
    sign.MAYBE_PALLAVI,
    sign.CLOSING_LABEL,
    sign.SERIAL,
    sign.ECHOED,
    sign.FIELD,
    sign.KNOWN_NAME,
    sign.TITLE_AND_FIELD,
)


def doubt(code: str, *lines: Line) -> ReadingWarning:
    text = "\n".join(line.text for line in lines[:_MOST_QUOTED])
    return ReadingWarning(code=code, message=DOUBTS[code][1], text=text or None)


def about_unplaced(code: str, lines: Iterable[Line]) -> list[ReadingWarning]:
    worded = [line for line in lines if any(map(str.isalnum, line.text))]
    return [doubt(code, *worded)] if worded else []


def about_text(structure: Sequence[Stanza], lyric: str) -> Iterator[ReadingWarning]:
    """The doubts about a lyric's spelling, which are raised whichever reader read it."""
    if words := malformed_words(lyric):
        lines = [line for stanza in structure for line in stanza.lines if malformed_words(line.text)]
        yield doubt("malformed-text" if len(words) > max(1, 0.03 * lyric.count(" ")) else "misspelt", *lines)


def about_roles(passage: Passage) -> Iterator[ReadingWarning]:
    lines = passage.lines
    if rivals := [line for line in lines if _has_rival(line)]:
        yield doubt("rival-reading", *rivals)
    for above, line in pairwise(lines):  # what stands below `Meaning` is seldom the lyric
        if above.role == "remark" and above.shows(sign.ASIDE) and line.role == "lyric":
            yield doubt("rival-reading", line)
    yield from _about_furniture(passage)
    if coded := [line for line in (*lines, *passage.after) if line.shows(sign.FONT_CODE)][1:]:
        yield doubt("legacy-font", *coded)
    if not any(line.shows(*_OF_A_SONG) for line in lines):
        yield doubt("no-labels", lines[0])


def _has_rival(line: Line) -> bool:
    """Whether it is a close call if the line is sung. A remark counts only if it looks like verse."""
    is_in_doubt = line.role in ("lyric", "title") or (line.role == "remark" and line.shows(sign.VERSE))
    is_in_doubt = is_in_doubt and not line.shows(sign.UNDER_SWARAS, sign.BARRED, sign.BRACKETED)
    is_prose = line.role == "lyric" and line.shows(sign.PROSE)
    return is_prose or (is_in_doubt and bool(line.verdict and line.verdict.rival))


def _about_furniture(passage: Passage) -> Iterator[ReadingWarning]:
    """Reports the lines that were dropped as furniture, unless they plainly are, as a link or a notice is."""
    start = next((at for at, line in enumerate(passage.lines) if line.role == "lyric"), 0)
    below = [*passage.lines[start:], *passage.after]
    above = [
        line for line in (*passage.before, *passage.lines[:start]) if not line.shows(sign.LARGER, sign.FIRST)
    ]
    touching = (
        line
        for last, line in pairwise(below)
        if last.role == "lyric" and not (line.after_gap or line.after_rule)
    )
    notices = [
        line
        for line in touching
        if line.role == "furniture" and line.shows(sign.ENGLISH) and not line.is_link
    ]
    yield from about_unplaced("furniture", filter(_is_unexplained, (*above, *below)))
    yield from about_unplaced("unplaced-text", notices)


def _is_unexplained(line: Line) -> bool:
    return line.role == "furniture" and not line.shows(*_EXCUSED)


def about_reading(
    header: Header, structure: Sequence[Stanza], lines: Sequence[Line]
) -> Iterator[ReadingWarning]:
    """The doubts that are raised only for the general reader, which doesn't know the source's layout."""
    sung = [line for stanza in structure if "SWARA" not in stanza.kind for line in stanza.lines]
    if (
        sung
        and not (header.ragas or structure[0].heading)
        and (len(text := " ".join(line.text for line in sung)) < _SHORTEST_SONG or is_in_syllables(text))
    ):
        yield doubt("no-labels", sung[0])
    if sung and not structure[0].heading and header.title in [raga.name for raga in header.ragas]:
        yield doubt("no-labels", sung[0])  # a page about a raga lists its songs
    yield from _about_names(header, lines)


def _about_names(header: Header, lines: Sequence[Line]) -> Iterator[ReadingWarning]:
    raga = header.ragas[0].name if header.ragas else None
    for kind, name in (("raga", raga), ("tala", header.tala), ("composer", header.composer)):
        if name and not is_known(kind, name) and not names_ragamalika(name):  # type: ignore[arg-type]
            stating = next((line for line in lines if name in line.text), Line(name))
            is_odd = (
                name.count(" ") > (4 if kind == "composer" else 2)
                or name[0].isdigit()
                or not stating.shows(sign.WEAK_FIELD, sign.FIELD, sign.TITLE_AND_FIELD, sign.KNOWN_NAME)
            )
            yield doubt("odd-name" if is_odd and stating.verdict else "unknown-name", stating)
