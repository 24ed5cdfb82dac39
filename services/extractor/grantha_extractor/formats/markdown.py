"""Markdown and MDX, with front matter in YAML, TOML or Pandoc's title block."""

import re
from contextlib import suppress

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.deflist import deflist_plugin

from grantha_extractor.formats.data_sets import lyric_lines, stated_lines, with_other_columns
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.html.page import lines_in, parse
from grantha_extractor.formats.html.tables import join_short_cells
from grantha_extractor.formats.notes import Notes
from grantha_extractor.text.lines import Passage, Reader
from grantha_tables.song_columns import field_of
from grantha_tables.song_records import song_in
from grantha_tables.trees import Malformed, toml_in, yaml_in

READER = Reader("markdown", "3", "TEXT", 0.8, "MEDIUM")

_FRONT_MATTER = re.compile(r"(?s)\s*(?P<fence>---|\+\+\+)\n(?P<fields>.*?)\n(?:(?P=fence)|\.\.\.)(?:\n|$)")
_NOTE, _NOTE_MARK = re.compile(r"(?m)^\[\^([\w-]+)\]:(.*(?:\n {4}.*)*)"), re.compile(r"\[\^([\w-]+)\]")
_COMPONENT = re.compile(
    r"""(?:<[A-Z][a-z]\w*|\{\{[<%] *[\w-]+)"""
    r"""((?:\s+[\w-]+=(?:"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*+\}))*+)\s*(?:[>%]\}\}|/?>)"""
)
_PROPERTY = re.compile(r"([\w-]+)=\{?([\"`])(.*?)\2", re.DOTALL)
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), shown)
    for pattern, shown in (
        (r"\A% (.*)(?:\n% (.*))?(?:\n% .*)?", r"# \1\n\2"),
        (r"^(?<![^\n]\n)(.+)\n={3,}$", r"# \1"),
        (r"\{`|`\}|\+{3}\(.*?\)\+{3}", ""),  # MDX's quotes, and a gloss as Sanskrit sites set it
        # A site generator's tag such as `{{< x >}}`, MDX's comment, a heading's id. An unclosed tag is text.
        (r"\{[{%](?:(?!\{[{%]).)*?[%}]\}|\{/\*[^{}]*\*/\}|\{(?:#|: ?\.)[^{}\n]*\}$", ""),
        (r"^import (?:\{[^{}]*\}|.{0,200}?)(?: from )?['\"].*|^export (?:const|default) .*(?:\n.+)*", ""),
        (r"^[#> ]*+\\[a-z]{3,}(?: |$)|^>> ", ""),  # a typesetter's command, as in `>> \section Pallavi`
        (r"^( *+)-(?= +-)", r"\1\\-"),  # held syllables, and no list
    )
]
_DEEPEST = 20
_MOST_MISSING_CELLS = 50_000


def read_markdown(text: str) -> list[Passage]:
    text = text.replace("\0", "\x7f")  # the parser would make a NUL visible; this is removed, with a warning
    text = "\n".join(line.rstrip() for line in text.splitlines())
    fields: dict[str, object] = {}
    with suppress(Malformed):  # it may be plain text between two rules
        if front := _FRONT_MATTER.match(text):
            found = (toml_in if front["fence"] == "+++" else yaml_in)(front["fields"])
            fields, text = (found[0], text[front.end() :]) if found and type(found[0]) is dict else ({}, text)
    notes, noted = Notes(), dict(_NOTE.findall(text))
    text = _NOTE_MARK.sub(lambda mark: notes.mark(noted.pop(mark[1], "")), _NOTE.sub("", text))
    text = re.sub(r"(?m)^ *</[A-Z][a-z]\w*>$", "", _COMPONENT.sub(_shown_by, text))
    for markup, shown in _REWRITES:
        text = markup.sub(shown, text)
    page = parse(f"<body>{_as_html(text)}")
    join_short_cells(page)
    song = song_in("", fields, {})
    sung = {key: lyric for key, lyric in song.lyrics.items() if "\n" in lyric}
    lines = [*stated_lines(song, is_page=True), *lyric_lines(sung), *lines_in(page)]
    return with_other_columns(notes.passages(lines, READER), song)


def _shown_by(component: re.Match[str]) -> str:
    """A shortcode or a component of MDX shows the names and the lyric that it is given."""
    given = ((field_of(name), value) for name, _, value in _PROPERTY.findall(component[1]))
    shown = (
        value if field == "lyric" else f"{field}: {value}"
        for field, value in given
        if field not in (None, "title")
    )
    return "".join(f"\n{each}\n" for each in shown)


def _as_html(text: str) -> str:
    # Verse is typed a line to a line, whether or not the author knew to end each in two spaces.
    reader = MarkdownIt("commonmark", {"breaks": True, "maxNesting": _DEEPEST})
    reader.enable(["table", "strikethrough"]).disable("lheading").use(deflist_plugin)
    reader.use(container_plugin, "block", validate=lambda *_: True)
    reader.block.ruler.before("table", "padding", _refuse_padding)
    # No address is read, and a long one would be written out again for each link that refers to it.
    reader.add_render_rule("link_open", lambda *_: '<a href="#">')
    reader.add_render_rule("image", lambda *_: "<img>")
    reader.add_render_rule("html_block", lambda _, tokens, at, *__: _with_breaks(tokens[at].content))
    tokens = reader.parse(text)
    if any(token.level + token.nesting >= _DEEPEST for token in tokens):  # the parser drops what is deeper
        raise Unreadable(f"its quotations or lists are nested {_DEEPEST} deep, which is past the limit")
    return str(reader.renderer.render(tokens, reader.options, {}))


def _with_breaks(html: str) -> str:
    return html if re.search("(?i)<(?:br|pre)", html) else re.sub(r"(?<=[^>\s])\n(?= *[^<\s])", "<br>", html)


def _refuse_padding(state: StateBlock, *_: object) -> bool:
    """Refuses tables that lack very many cells, as the parser makes three tokens for each missing one."""
    if len(state.tokens) > 3 * (len(state.src) + _MOST_MISSING_CELLS):
        raise Unreadable(
            f"the rows of its tables lack more than {_MOST_MISSING_CELLS:,} cells, which is the limit"
        )
    return False
