"""From strips of letters to rows of swaras, each with its syllables and its section."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from unicodedata import normalize

from rapidfuzz import fuzz

from grantha_carnatic.music.labels import Heading, heading_of
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import sound
from grantha_contracts.notation import ANGA, AVARTANAM, HOLD, NotationRow
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.notation.strips import NO_STRIP, Strip
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.swaras import NUMBER, REMARK, SIGN, bare, is_swaras

_SYLLABLE = re.compile(r"[^\s\d|;,.!?:–—_-]+")
_ENOUGH_LETTERS, _SUNG_THERE, _FOREIGN = 8, 75, 55
_OF_SWARAS = ("CHITTASWARAM", "MUKTAYI_SWARA", "ETTUGADA_SWARA", "SOLKATTU_SWARA", "SWARA_SAHITYA")


def rows_in(strips: Sequence[Strip], record: ExtractionRecord) -> list[NotationRow]:
    lyric = record.lyric_variants[0].sections
    sounds = {section.section_order: sound(section.text) for section in lyric}
    rows: list[NotationRow] = []
    heading, label = None, None
    for strip, below in pairwise([*strips, NO_STRIP]):
        text = strip.text
        if is_swaras(text) and ("|" in text or heading or rows):
            row = _row(strip, below if _is_sung(below.text) else NO_STRIP)
            order = _section(row, _headed(heading, record), sounds, rows[-1].section_order if rows else None)
            rows.append(row.but(section_order=order, heading=label))
            label = None
        elif (found := heading_of(text.strip())) and found.kind != "MADHYAMAKALA" and _is_heading(found):
            heading, label = found, clean(found.label)
    return _with_sangatis(rows)


def _is_heading(heading: Heading) -> bool:
    """Whether it heads notation. `(pallavi)` is only a cue, and `Pallavi: O lord!` opens a meaning."""
    return not (heading.bracketed or heading.style == "run-on" or is_english(heading.rest))


def _is_sung(text: str) -> bool:
    heading = heading_of(text.strip())
    is_heading = heading and heading.style in ("full", "bare") and not re.search("[|–-]|   ", text.strip())
    return not (is_swaras(text) or is_heading or is_english(text) or re.search(r'[“"]|^\s*[\w ]+:', text))


def _row(strip: Strip, below: Strip) -> NotationRow:
    text = strip.text
    signs = [(found[0], found.start()) for found in SIGN.finditer(bare(text))]
    swaras = [_swara(sign) for sign, _ in signs]
    syllables = [""] * len(signs)
    struck = [at for at, swara in enumerate(swaras) if swara not in (ANGA, AVARTANAM, HOLD)]
    words = list(_SYLLABLE.finditer(REMARK.sub(_unless_sung, below.text))) if struck else []
    above = [strip.left_of(signs[at][1]) for at in struck]
    for word, at in zip(words, _under([below.left_of(w.start()) for w in words], struck, above), strict=True):
        syllables[at] = clean(f"{syllables[at]} {word[0]}")
    number = NUMBER.match(text)
    return NotationRow(
        swaras=tuple(swaras),
        units=tuple(_units(sign) / 2 ** strip.underlines(at) for sign, at in signs),
        syllables=tuple(syllables),
        sangati=number and int(number[1] or ord(number[2]) - ord("a") + 1),
        remark=clean(" ".join(REMARK.findall(text[number.end() if number else 0 :]))) or None,
    )


def _under(lefts: list[float], struck: list[int], above: list[float]) -> list[int]:
    """For each syllable, the index of the swara nearest above it, or of the next if that one is taken."""
    places, free = [], 0
    halfway = [(one + other) / 2 for one, other in pairwise(above)]
    for left in lefts:
        free = min(max(bisect_left(halfway, left), free), len(struck) - 1)
        places.append(struck[free])
        free += 1
    return places


def _unless_sung(remark: re.Match[str]) -> str:
    return " " * len(remark[0]) if remark[0][0] in "([<{" else remark[0]


@cache
def _swara(sign: str) -> str:
    if "|" in sign:
        return ANGA if sign == ANGA else AVARTANAM
    return HOLD if sign in ";," else normalize("NFC", sign.upper())


@cache
def _units(sign: str) -> int:
    """The sign's length in units, before any underline halves it: `S` and `;` are 2, `s` and `,` are 1."""
    return 0 if "|" in sign else 2 if sign == ";" or sign[0].isupper() else 1


def _headed(heading: Heading | None, record: ExtractionRecord) -> list[int]:
    """The sections that a heading can mean. Rows before any heading may be of any."""
    if not heading:
        return [section.order for section in record.sections]
    alike = _OF_SWARAS if heading.kind in _OF_SWARAS else ("CHARANAM", "SAMASHTI_CHARANAM")
    same = [each.order for each in record.sections if each.type in (heading.kind, heading.also)]
    same = same or [each.order for each in record.sections if each.type in alike and heading.kind in alike]
    return same[heading.number - 1 : heading.number] or same if heading.number else same


def _section(row: NotationRow, headed: list[int], sounds: dict[int, str], before: int | None) -> int | None:
    """The row's section is its heading's, unless its words are another's, as in a return to the pallavi."""
    usual = before if before in headed else next(iter(headed), None)
    sung = sound("".join(row.syllables))
    if len(sung) < _ENOUGH_LETTERS:
        return usual
    # A row may run from a section's end into its start again.
    fits = {order: fuzz.partial_ratio(sung, text * 2) for order, text in sounds.items()}
    best = max(fits, key=lambda order: fits[order] + 10 * (order in headed) + 2 * (order == usual))
    if fits[best] >= (_FOREIGN if best in headed else _SUNG_THERE):
        return best
    is_solfa = set(sung) <= set("srkmptnai")
    return usual if is_solfa or fits[best] >= _FOREIGN else None


def _with_sangatis(rows: list[NotationRow]) -> list[NotationRow]:
    """Rows in a run with the same words are variations of one line, if the source doesn't number them."""
    numbered = []
    for words, group in groupby(rows, lambda row: sound("".join(row.syllables))):
        run = list(group)
        is_varied = words and len(run) > 1 and not any(row.sangati for row in run)
        numbered += [row.but(sangati=n) for n, row in enumerate(run, 1)] if is_varied else run
    return numbered
