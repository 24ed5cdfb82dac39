"""Markdown, with its front matter in YAML, TOML or Pandoc's title block."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from grantha_catalogue._files.song_columns import field_of
from grantha_extractor._formats.html.page import lines_in, parse
from grantha_extractor._formats.html.tables import join_short_cells
from grantha_extractor._parsing.known import knows
from grantha_extractor._parsing.lines import Line, Passage, Reader
from grantha_extractor._parsing.segmenting import passages

READER = Reader("markdown", "1", "TEXT", 0.8, "MEDIUM")

_FRONT_MATTER = re.compile(
    r"\s*(?P<fence>---|\+\+\+) *\n(?P<fields>.*?)\n(?:(?P=fence)|\.\.\.) *(?:\n|$)", re.DOTALL
)
_PANDOC_TITLE = re.compile(r"\A% ")
_TEMPLATE = re.compile(r"\{[{%].*?[%}]\}|\[\^\w+\]")
_NAMES = ("title", "raga", "tala", "composer", "language", "form", "deity", "temple")


def read_markdown(text: str) -> list[Passage]:
    text = "\n".join(line.rstrip() for line in text.splitlines())
    stated: list[Line] = []
    if (front := _FRONT_MATTER.match(text)) and (fields := _fields(front["fence"], front["fields"])):
        stated, text = list(_stated(fields)), text[front.end() :]
    # Verse is typed a line to a line, whether or not the author knew to end each in two spaces.
    reader = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable("lheading")
    page = parse(f"<body>{reader.render(_TEMPLATE.sub('', _PANDOC_TITLE.sub('# ', text)))}")
    join_short_cells(page)
    return passages([*stated, *lines_in(page)], READER)


def _fields(fence: str, text: str) -> dict[str, Any]:
    """Empty if it is no front matter after all, but text between two rules."""
    try:
        fields = tomllib.loads(text) if fence == "+++" else yaml.load(text, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _stated(fields: dict[str, Any]) -> Iterator[Line]:
    for key, value in fields.items():
        name = value[0] if isinstance(value, list) and value else value
        is_named = (field := field_of(key)) in _NAMES and isinstance(name, str) and name.strip()
        if is_named and (key.lower() != "author" or knows("composer", name)):  # else it is the blogger
            yield Line(f"{field}: {name}")
