"""ITRANS source files: romanised text among TeX's commands. The text keeps its spelling."""

import re

from grantha_extractor.formats.text import lines_of
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.lines import Passage, Reader

READER = Reader("itrans", "2", "TEXT", 0.8, "MEDIUM")

_TITLE = "\x02"
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), printed)
    for pattern, printed in (
        (r"^% *(?:Text title|Title) *: *(.*)", rf"{_TITLE}\1"),
        (r"^% *(?:Author|Composer) *: *(\S.*)", r"Composer: \1"),
        (r"^% *((?:Ra+ga|Ta+la)m? *:.*)", r"\1"),
        (r"^ *%.*\n?|(?<!\\)%.*", ""),
        (r"(?s:\\document(?:style|class)(?:(?!\\documentclass|\\documentstyle).)*?\\begin\{document\})", ""),
        (
            r"\\(?:itxtitle|stitle|title|chapter|(?:sub)*section)\*?\{[ .|#]*+(.{0,300}?)[ .|#]{0,20}\}",
            rf"{_TITLE}\1",
        ),
        (r"\\(?:begin|end|engtitle|def\\\w+|[vh]space\*?|footnote)(?:\{[^}\n]{0,2000}+\})+", ""),
        (r"^#[a-z]+\b.*\n?|##|\\-|\\\\", ""),
        (r"\\[a-zA-Z]+\*? ?|[{}]", ""),
        (r" \.\.(?= ?\d| *$)|(?<=\d) ?\.\. *$", " ||"),
        (r" \. *$", " |"),
    )
]


def read_itrans(text: str) -> list[Passage]:
    text = "\n".join(text.splitlines())
    for command, printed in _REWRITES:
        text = command.sub(printed, text)
    lines = [
        line._replace(text=line.text.lstrip(_TITLE), size=14 if line.text.startswith(_TITLE) else 10)
        for line in lines_of(text)
    ]
    return passages(lines, READER)
