"""Markdown, with its front matter in YAML, TOML or Pandoc's title block."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.html.page import lines_in, parse
from grantha_extractor.formats.html.tables import join_short_cells
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.known import as_ragamalika, knows
from grantha_extractor.text.lines import Line, Passage, Reader
from grantha_tables.song_columns import field_of

READER = Reader("markdown", "2", "TEXT", 0.8, "MEDIUM")

_FRONT_MATTER = re.compile(
    r"\s*(?P<fence>---|\+\+\+) *\n(?P<fields>.*?)\n(?:(?P=fence)|\.\.\.) *(?:\n|$)", re.DOTALL
)
_PANDOC_TITLE = re.compile(r"\A% ")
_TEMPLATE = re.compile(r"\{[{%](?:(?!\{[{%]).)*?[%}]\}|\[\^\w+\]")
"""A site generator's tag such as `{{ x }}`, or a footnote's mark. An unclosed tag ends at the next tag."""
_DEEPEST = 20
_MOST_MISSING_CELLS = 50_000
_NAMES = ("title", "raga", "tala", "composer", "language", "form", "deity", "temple")


def read_markdown(text: str) -> list[Passage]:
    text = text.replace("\0", "\x7f")  # the parser would make a NUL visible; this is removed, with a warning
    text = "\n".join(line.rstrip() for line in text.splitlines())
    stated: list[Line] = []
    if (front := _FRONT_MATTER.match(text)) and (fields := _fields(front["fence"], front["fields"])):
        stated, text = list(_stated(fields)), text[front.end() :]
    page = parse(f"<body>{_as_html(_TEMPLATE.sub('', _PANDOC_TITLE.sub('# ', text)))}")
    join_short_cells(page)
    return passages([*stated, *lines_in(page)], READER)


def _as_html(text: str) -> str:
    # Verse is typed a line to a line, whether or not the author knew to end each in two spaces.
    reader = MarkdownIt("commonmark", {"breaks": True, "maxNesting": _DEEPEST})
    reader.enable("table").disable("lheading")
    reader.block.ruler.before("table", "padding", _refuse_padding)
    # No address is read, and a long one would be written out again for each link that refers to it.
    reader.add_render_rule("link_open", lambda *_: '<a href="#">')
    reader.add_render_rule("image", lambda *_: "<img>")
    tokens = reader.parse(text)
    if any(token.level + token.nesting >= _DEEPEST for token in tokens):  # the parser drops what is deeper
        raise Unreadable(f"its quotations or lists are nested {_DEEPEST} deep, which is past the limit")
    return str(reader.renderer.render(tokens, reader.options, {}))


def _refuse_padding(state: StateBlock, *_: object) -> bool:
    """Refuses tables that lack very many cells, as the parser makes three tokens for each missing one."""
    if len(state.tokens) > 3 * (len(state.src) + _MOST_MISSING_CELLS):
        raise Unreadable(
            f"the rows of its tables lack more than {_MOST_MISSING_CELLS:,} cells, which is the limit"
        )
    return False


def _fields(fence: str, text: str) -> dict[str, Any]:
    """The front matter's fields. There are none if it turns out to be plain text between two rules."""
    try:
        fields = tomllib.loads(text) if fence == "+++" else yaml.load(text, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError):
        return {}
    except RecursionError:
        raise Unreadable("its front matter is nested too deeply") from None
    return fields if isinstance(fields, dict) else {}


def _stated(fields: dict[str, Any]) -> Iterator[Line]:
    for key, value in fields.items():
        field = field_of(key)
        values = value if isinstance(value, list) else [value]
        names = list(dict.fromkeys(each for each in values if isinstance(each, str) and each.strip()))
        name = as_ragamalika(", ".join(names)) if field == "raga" else "".join(names[:1])
        is_blogger = key.lower() == "author" and not knows("composer", name)
        if field in _NAMES and name and not is_blogger:
            yield Line(f"{field}: {name}")
