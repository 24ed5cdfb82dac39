"""The section reader: which blocks of a passage are header, lyric and apparatus, in any format."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grantha_carnatic.music.labels import Heading
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of
from grantha_contracts.record import ReadingWarning
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.headers.header import is_credit
from grantha_extractor.sections.copies import has_notation
from grantha_extractor.sections.outline import Block, parts
from grantha_extractor.text.lines import Line


@dataclass(slots=True)
class Layout:
    header: list[Line] = field(default_factory=list)
    later_headers: list[Line] = field(default_factory=list)
    """What stands above the lyric in each further script."""
    lyric: list[Block] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)
    unplaced: list[Line] = field(default_factory=list)
    doubts: list[ReadingWarning] = field(default_factory=list)
    has_notation: bool = False


def lay_out(
    lines: Sequence[Line], *, misread: bool = False, has_title: bool = False, is_body: bool = False
) -> Layout:
    """Sorts lines into header, lyric and asides. With `is_body`, they have no header and start with lyric."""
    layout = Layout()
    sung = _Sung()
    every = list(parts(lines, misread=misread))
    if _opens_under_a_note(every):
        layout.header += every.pop(0)[0].lines
    for lead, *headed in every:
        if is_body and not layout.lyric and lead.role == "lyric" and not _has_pallavi(headed):
            layout.lyric += [lead, *headed] if lead.lines else headed
            sung.add(layout.lyric)
        elif not layout.lyric:
            _open(layout, lead, headed, has_title)
            sung.add(layout.lyric)
        elif lead.role == "lyric":
            above, unheaded = _split_lead(lead.lines, headed, past_header=True)
            layout.later_headers += above
            blocks = [Block("lyric", None, unheaded), *headed]
            layout.lyric += blocks
            sung.add(blocks)
        else:
            at = sung.resumes_in(headed)
            layout.asides += [lead, *headed[:at]]
            layout.lyric += headed[at:]
            sung.add(headed[at:])
    return layout


def _opens_under_a_note(every: list[list[Block]]) -> bool:
    """Whether the first heading is a pallavi just below a note, which makes all above the note a header."""
    lead, first, *_ = next((part for part in every if len(part) > 1), [Block("lyric")] * 2)
    is_pallavi = first.heading and first.heading.kind == "PALLAVI" and first.lines
    return lead.role == "notes" and bool(is_pallavi) and not is_english(first.lines[0].text)


def _open(layout: Layout, lead: Block, headed: list[Block], has_title: bool) -> None:
    """Reads a part that comes before any lyric, where a `Note:` must not hide the fields after it."""
    if lead.role != "lyric":
        fields = [line for line in lead.lines if stated_in(line.text).values]
        layout.header += fields
        layout.asides.append(Block(lead.role, None, [line for line in lead.lines if line not in fields[:20]]))
        is_lyric = lead.role != "readings" and any(
            not is_english(b.lines[0].text) for b in headed[:1] if b.lines
        )
        (layout.lyric if is_lyric else layout.asides).extend(headed)
        return
    past_header = has_title or bool(layout.header)
    above, unheaded = _split_lead(lead.lines, headed, past_header=past_header)
    layout.header += above
    layout.lyric += [Block("lyric", None, unheaded), *headed] if unheaded else headed


def _split_lead(
    lines: list[Line], headed: list[Block], *, past_header: bool
) -> tuple[list[Line], list[Line]]:
    """Parts header from lyric. If no pallavi is headed, it starts at the first sung line below the fields."""
    if _has_pallavi(headed):
        return lines, []
    stated = [stated_in(line.text).values for line in lines[:60]]
    firsts = [next((at for at, s in enumerate(stated) if name in s), -1) for name in ("raga", "tala")]
    start = max(firsts) + 1 or int(not past_header)
    while start < len(lines) and not _could_be_sung(lines[start].text):
        start += 1
    return lines[:start], lines[start:]


def _has_pallavi(headed: list[Block]) -> bool:
    return any(block.heading and block.heading.kind == "PALLAVI" and block.lines for block in headed[:2])


def _could_be_sung(text: str) -> bool:
    is_remark = text[0] in "([{" and text[-1] in ")]}"
    return bool(script_of(text)) and not (
        is_remark or is_credit(text) or is_english(text) or stated_in(text).values
    )


class _Sung:
    """The sections that the lyric has had so far, which tell where it resumes after an aside."""

    def __init__(self) -> None:
        self._scripts: set[str | None] = set()
        self._sections: set[tuple[str, int | None]] = set()
        self._in_meanings = False
        self._is_interleaved = False

    def add(self, blocks: list[Block]) -> None:
        for block in blocks:
            if block.heading and block.lines:
                self._sections.add((block.heading.kind, block.heading.number))
            if block.lines and (not block.heading or block.heading.kind == "PALLAVI"):
                self._scripts.add(script_of(block.lines[0].text))

    def resumes_in(self, blocks: list[Block]) -> int:
        """The block at which the lyric resumes: a pallavi in a new script, or the section after a meaning."""
        for at, block in enumerate(blocks):
            heading = block.heading
            if not heading or not block.lines:
                continue
            if heading.kind == "PALLAVI":
                self._in_meanings = True
                opening = block.lines[0].text
                if script_of(opening) not in self._scripts and not is_english(opening):
                    return at
            elif at == 0 and not self._in_meanings and self._is_next(block, heading):
                self._is_interleaved = True
                return at
        return len(blocks)

    def _is_next(self, block: Block, heading: Heading) -> bool:
        if block.role not in ("meaning", "notes") or heading.style == "number":
            return False
        if is_english(block.lines[0].text) or has_notation(block.lines):
            return False
        may_repeat = (
            self._is_interleaved and heading.kind in ("CHARANAM", "MADHYAMAKALA") and not heading.number
        )
        return may_repeat or (heading.kind, heading.number) not in self._sections
