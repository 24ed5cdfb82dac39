"""Lays out a song whose lines have roles, parting what is sung from notation, meanings and remarks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz import fuzz

from grantha_carnatic.text.scripts import sound
from grantha_extractor.doubts.doubts import doubt
from grantha_extractor.roles import weights as sign
from grantha_extractor.sections.outline import Block
from grantha_extractor.sections.sections import Layout, lay_out
from grantha_extractor.songs.breaks import with_breaks
from grantha_extractor.text.lines import Line
from grantha_extractor.text.swaras import is_in_syllables

_OF_SWARAS = ("CHITTASWARAM", "SOLKATTU_SWARA", "MUKTAYI_SWARA", "ETTUGADA_SWARA", "SWARA_SAHITYA")
_HOLDS = re.compile(r"[|।॥_;,]+|\.{2,}|(?<!\S)[.‐–-]+(?!\S)")
_NOT_NOTICED = (sign.WORDLESS, sign.OTHER_LABEL, sign.NOTICE)


def lay_out_bodies(bodies: Sequence[Sequence[Line]], *, misread: bool) -> Layout:
    whole = Layout()
    for body in bodies:
        layout = lay_out(list(_shown(body)), misread=misread, is_body=True)
        whole.header += layout.header
        whole.asides += layout.asides
        is_notated = any(line.role == "swaras" for block in layout.lyric for line in block.lines)
        is_translated = len(layout.lyric) > 1 and all(map(_ends_in_english, layout.lyric))
        for block in layout.lyric:
            _take_out_unsung(block, whole, is_notated=is_notated, is_translated=is_translated)
        sung = _without_notation(layout.lyric, whole) if is_notated else layout.lyric
        rows = [line for block in layout.lyric for line in block.lines]
        if len(bodies) == 1 and rows and all(line.role == "swaras" for line in rows):
            sung, whole.has_notation = layout.lyric, False
            whole.doubts.append(doubt("no-words", rows[0]))
        whole.lyric += with_breaks(sung, whole.doubts)
    return whole


def _shown(body: Sequence[Line]) -> Iterator[Line]:
    """The lines without furniture. Furniture below a rule stays as a remark, to mark the lyric's end."""
    for line in body:
        if line.role != "furniture":
            yield line
        elif line.after_rule and line.verdict and not line.shows(sign.LINK, sign.RECURS):
            yield line._replace(verdict=line.verdict._replace(role="remark"))


def _ends_in_english(block: Block) -> bool:
    """One such line is a remark, but one after every stanza is its translation."""
    return any(line.shows(sign.ENGLISH) and not line.shows(sign.NOTICE) for line in block.lines[1:][-1:])


def _take_out_unsung(block: Block, layout: Layout, *, is_notated: bool, is_translated: bool) -> None:
    kept: list[Line] = []
    is_ruled_off = False
    for role, run in groupby(block.lines, key=lambda line: line.role):
        lines = list(run)
        is_meaning = role == "meaning" or (
            role == "remark" and is_translated and lines[-1] is block.lines[-1]
        )
        if is_meaning and (len(lines) > 1 or not lines[0].shows(sign.NOTICE)):
            layout.asides.append(Block("meaning", None if kept else block.heading, lines))
        elif role in ("meaning", "remark"):
            layout.unplaced += [line for line in lines if not (is_notated and line.shows(*_NOT_NOTICED))]
        else:
            kept += [lines[0]._replace(after_rule=True), *lines[1:]] if is_ruled_off else lines
        is_ruled_off = role == "remark" and any(line.after_rule for line in lines)
    block.lines = kept


def _without_notation(blocks: list[Block], layout: Layout) -> list[Block]:
    """The syllables under swaras are the lyric only where it is not printed apart from them."""
    plain = sound(" ".join(line.text for block in (*layout.lyric, *blocks) for line in _plain(block)))
    kept = []
    for block in blocks:
        under = [line for line in block.lines if line.shows(sign.UNDER_SWARAS) and line.role == "lyric"]
        repeated = sum(fuzz.partial_ratio(sound(line.text), plain) > 80 for line in under) if plain else 0
        is_swara_section = block.heading and block.heading.kind in _OF_SWARAS
        if not any(line.role == "swaras" for line in block.lines) or (is_swara_section and not under):
            kept.append(block)
        elif repeated > len(under) / 2 or (not under and not _plain(block)):
            layout.has_notation = True
            lines = list(_apart_from_notation(block))
            kept += [Block("lyric", block.heading, lines)] * any(
                it.text[0] != "(" for it in lines
            )  # no mere cue
        else:
            kept.append(Block("lyric", block.heading, _from_under_swaras(block.lines, layout)))
    return kept


def _plain(block: Block) -> list[Line]:
    return [line for line in block.lines if line.role != "swaras" and not line.shows(sign.UNDER_SWARAS)]


def _apart_from_notation(block: Block) -> Iterator[Line]:
    """The lines above the first row of swaras, and of those among the rows only what is new verse."""
    first = next(at for at, line in enumerate(block.lines) if line.role == "swaras")
    above = _plain(Block("lyric", None, block.lines[:first]))
    heard = sound(" ".join(line.text for line in above))
    yield from above
    for line in _plain(block)[len(above) :]:
        is_new = not heard or fuzz.partial_ratio(sound(line.text), heard) < 80
        yield from [line] * (is_new and (not above or line.shows(sign.VERSE, sign.BARRED)))


def _from_under_swaras(lines: Sequence[Line], layout: Layout) -> list[Line]:
    """The lyric from the syllables under swaras, with each line once, however many sangatis it has."""
    sung: dict[str, Line] = {}
    for line in lines:
        if line.role != "swaras" and (text := " ".join(_HOLDS.sub(" ", line.text).split())):
            sung.setdefault(sound(text), line._replace(text=text, after_gap=False))
    is_reported = any(each.code == "syllables" for each in layout.doubts)
    if not is_reported and is_in_syllables(" ".join(line.text for line in sung.values())):
        layout.doubts.append(doubt("syllables", next(iter(sung.values()))))
    return list(sung.values())
