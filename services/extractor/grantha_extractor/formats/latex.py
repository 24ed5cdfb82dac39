"""LaTeX: the text of its macros and environments, whose names become the lines' markup."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lxml import etree
from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import LatexContextDb, MacroSpec

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.notes import Notes
from grantha_extractor.formats.xml.tree import lines_under, text_in
from grantha_extractor.text.known import knows
from grantha_extractor.text.lines import Passage, Reader
from grantha_tables.song_columns import NAMES, field_of, is_section

READER = Reader("latex", "1", "TEXT", 0.8, "MEDIUM")

_TAGS = {
    **dict.fromkeys(("title", "part", "chapter"), "h1"),
    **dict.fromkeys(("section", "poemtitle", "beginsong"), "h2"),
    "subsection": "h3",
    "subsubsection": "h4",
    "paragraph": "h5",
    "textbf": "b",
    "textit": "i",
    "emph": "i",
    "textsuperscript": "sup",
    "centerline": "center",
    "enumerate": "ol",
    "center": "center",
}
_SWITCHES = {"bf": "b", "bfseries": "b", "it": "i", "itshape": "i", "em": "i"}
_BREAKS = {"\\": "\n", "newline": "\n", "linebreak": "\n", "cr": "\n", "tabularnewline": "\n", "quad": " "}
_GAPS = frozenset(
    "par bigskip medskip vspace newpage clearpage pagebreak beginverse endverse endsong".split()
)
_SILENT = re.compile(
    r"documentclass|usepackage|input|include\w*|label|\w*ref|cite\w*|index|[hv](?:space|skip)|\w*pagestyle|set\w+"
    r"|add\w+|new\w+|renew\w+|define\w+|(?:row|cell)?color|fontsize|fontspec|font(?:family|series|shape)|rule|cline|date|url"
    r"|geometry|hypersetup|mark(?:both|right)|[lcr](?:head|foot)|fancy\w+|phantom|pagenumbering|selectlanguage"
    r"|bibliography\w*|linespread|tikz\w*|tikzpicture|picture|comment|titleformat|titlespacing|lilypond"
)
_SKIPPED = {
    "textcolor": 1,
    "colorbox": 1,
    "href": 1,
    "multicolumn": 2,
    "multirow": 2,
    "raisebox": 1,
    "parbox": 1,
}
_SKIPPED |= {"foreignlanguage": 1, "scalebox": 1, "resizebox": 2, "tabularx": 2, "tabular*": 2}
_SKIPPED |= dict.fromkeys(("stackrel", "overset", "underset"), 1)
_SKIPPED |= dict.fromkeys(
    ("tabular", "longtable", "array", "minipage", "multicols", "spacing", "otherlanguage"), 1
)
"""How many of the first arguments are settings, and not text."""
_DEFINITION = re.compile(
    r"\\(?:(?:re)?new|provide)command\*?\s*\{?\\(\w+)\}?\s*(?:\[(\d)\])?\s*(?:\[([^\]]*)\])?\s*(?=\{)"
    r"|\\def\s*\\(\w+)((?:#\d)*)\s*(?=\{)"
)
_PROGRAM = re.compile(r"\\(?:if|def|let|the|expandafter|csname|foreach|begin\{tikz|\w*@)")
_LENGTH = re.compile(r"\\[a-z]+(?:skip|indent|sep|width|kern) *=? *-?[\d.]+ *(?:pt|em|ex|cm|mm|in)\b")
_MOST_EXPANDED = 2_000_000


class _Macro(NamedTuple):
    arguments: int
    default: str | None
    body: str


def read_latex(text: str) -> list[Passage]:
    text = re.sub(r"(?m)^[ \t]*%.*\n|(?<!\\)%.*", "", "\n".join(text.splitlines()))
    text = re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", "\x7f", _LENGTH.sub("", text))
    preamble, _, body = text.rpartition("\\begin{document}")
    page = etree.Element("pre")
    try:
        setter = _Typesetter(text)
        setter.set(list(_stated_in(setter.nodes(preamble))), page)
        setter.set(setter.nodes(body.partition("\\end{document}")[0]), page)
    except RecursionError:
        raise Unreadable("its LaTeX groups or macros are nested too deeply") from None
    return setter.notes.passages(lines_under(page), READER)


def _stated_in(nodes: Sequence[Any]) -> Iterator[Any]:
    """A preamble prints nothing but what it says of the title and the author."""
    is_stated = False
    for node in nodes:
        if not isinstance(node, latexwalker.LatexGroupNode):
            is_stated = getattr(node, "macroname", "") in ("title", "author")
        yield from [node] * is_stated


def _context() -> Any:
    """The parser knows the accents alone. Any other macro's arguments are the groups that follow it."""
    context = LatexContextDb()
    context.add_context_category("accents", [MacroSpec(name, "{") for name in "`'^\"~=.bcdHkruv"])
    return context


class _Typesetter:
    """Sets LaTeX as HTML that keeps its line ends, since verse is typed a line to a line."""

    def __init__(self, text: str) -> None:
        self.notes, self._context, self._plain = Notes(), _context(), latex2text.LatexNodes2Text()
        self._macros: dict[str, _Macro] = {}
        self._expanded = 0
        walker = latexwalker.LatexWalker(text, self._context)
        for found in _DEFINITION.finditer(text):
            body = walker.get_latex_braced_group(found.end())[0].latex_verbatim()[1:-1]
            name = found[1] or found[4]
            if not _PROGRAM.search(body) and f"\\{name}" not in body and name not in _TAGS:
                self._macros[name] = _Macro(int(found[2] or (found[5] or "").count("#")), found[3], body)

    def nodes(self, text: str) -> list[Any]:
        text = re.sub(r"\\(\\\*?|newline)(?:\[[^\]\n]{0,20}\])?[ \t]*\n?", r"\\newline ", text)
        return list(latexwalker.LatexWalker(text, self._context).get_latex_nodes()[0])

    def set(self, nodes: list[Any], parent: Any) -> None:
        nodes = nodes[::-1]
        while nodes:
            node = nodes.pop()
            if isinstance(node, latexwalker.LatexCharsNode):
                _add(parent, _printed(node.chars))
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node.environmentname, node.nodelist[::-1], parent)
            elif isinstance(node, latexwalker.LatexMathNode):  # as octave dots are set; it breaks no line
                self.set(node.nodelist, formula := etree.Element("p"))
                _add(parent, re.sub(r"[\s_^]", "", text_in(formula)))
            elif not isinstance(node, latexwalker.LatexMacroNode):
                self.set(getattr(node, "nodelist", []), parent)  # a group
            elif node.macroname in _SWITCHES or node.macroname == "item":
                tag = _SWITCHES.get(node.macroname, "li")
                parent = etree.SubElement(parent.getparent() if parent.tag == tag == "li" else parent, tag)
            else:
                self._macro(node, nodes, parent)

    def _environment(self, name: str, nodes: list[Any], parent: Any) -> None:
        if _SILENT.fullmatch(name):
            return
        _arguments(nodes, _SKIPPED.get(name) or _SKIPPED.get(name.rstrip("*"), 0))
        name = name.rstrip("*")
        element = etree.SubElement(parent, _TAGS.get(name, "section"), {"class": name})
        _add(element, f"{name}\n" if is_section(field_of(name)) else "")
        self._set_apart(_arguments(nodes)[1], element, " ")
        self.set(nodes[::-1], element)

    def _macro(self, node: Any, rest: list[Any], parent: Any) -> None:
        """`rest` has the nodes that follow, the last first. The macro's arguments are taken off it."""
        name, field = node.macroname, field_of(node.macroname)
        if name in _BREAKS:
            return _add(parent, _BREAKS[name])
        if name == "def" and rest:
            while rest and not isinstance(rest.pop(), latexwalker.LatexGroupNode):
                pass
            return None
        if name in self._macros:
            return self._expand(node, rest, parent)
        if (node.nodeargd and node.nodeargd.argnlist) or not name.isalpha():
            return _add(parent, self._plain.nodelist_to_text([node]))
        option, arguments = _arguments(rest)
        if name in _GAPS:
            etree.SubElement(parent, "section")
        elif name in ("footnote", "endnote"):
            self._set_apart(arguments, note := etree.Element("p"), " ")
            _add(parent, self.notes.mark(text_in(note)))
        elif not _SILENT.fullmatch(name) or field:
            is_named = (field in NAMES and name not in _TAGS) or is_section(field)
            tag = _TAGS.get(name, "div" if is_named or len(arguments) > 1 + _SKIPPED.get(name, 0) else "span")
            element = etree.SubElement(parent, tag, {"class": name})
            self._set_apart(arguments[_SKIPPED.get(name, 0) :], element, "\n")
            is_typist = name == "author" and not knows("composer", text_in(element))
            if is_named and not is_typist and (arguments or is_section(field)):
                element.text = f"{field}:{' ' if field in NAMES else chr(10)}{element.text or ''}"
            elif not arguments and not option:
                element.text = self._symbol(node)
        return _add(parent, "\n" * ("\n" in node.macro_post_space))

    def _symbol(self, node: Any) -> str:
        """What a macro such as `\\ldots` prints."""
        spec = self._plain.latex_context.get_macro_spec(node.macroname)
        text = spec and spec.simplify_repl
        return text if isinstance(text, str) and "%" not in text and len(text) < 4 else ""

    def _expand(self, node: Any, rest: list[Any], parent: Any) -> None:
        macro = self._macros[node.macroname]
        option, groups = _arguments(rest, macro.arguments - (macro.default is not None))
        values = [option or macro.default or ""] * (macro.default is not None)
        values += [group.latex_verbatim()[1:-1] for group in groups]
        text = re.sub(r"#([1-9])", lambda n: "".join(values[int(n[1]) - 1 : int(n[1])]), macro.body)
        self._expanded += len(text) + 10
        if self._expanded > _MOST_EXPANDED:
            raise Unreadable(f"its macros expand to more than {_MOST_EXPANDED:,} characters")
        element = etree.SubElement(parent, "span", {"class": node.macroname})
        self.set(self.nodes(re.sub(r"\s*\n\s*", " ", text) if not values else text.strip()), element)
        field = field_of(node.macroname)
        if field in NAMES - {"title"} and len(values) == 1 and text_in(element) == values[0].strip():
            element.tag, element.text = "div", f"{field}: {element.text or ''}"
        _add(parent, "\n" * ("\n" in node.macro_post_space and not groups))

    def _set_apart(self, groups: Sequence[Any], parent: Any, between: str) -> None:
        for at, group in enumerate(groups):
            _add(parent, between * bool(at))
            self.set(group.nodelist, parent)


def _arguments(rest: list[Any], most: int = 9) -> tuple[str | None, list[Any]]:
    """Takes a star, an option in brackets and the groups that follow a macro."""
    option, groups = None, list[Any]()
    while rest and (most or not groups):
        node = rest[-1]
        if isinstance(node, latexwalker.LatexGroupNode) and len(groups) < most:
            groups.append(rest.pop())
        elif isinstance(node, latexwalker.LatexCharsNode) and most:
            found = re.match(
                r"\*?(?:\[([^\]]*)\])?" if not groups else r"(?:\[(\d|[^\]]*=[^\]]*)\])?", node.chars
            )
            assert found
            option, node.chars = option or found[1], node.chars[found.end() :]
            if (
                node.chars.strip()
                or node.chars.count("\n") > 1
                or (node.chars and most == 9)
                or len(groups) == most
            ):
                break
            rest.pop()
        else:
            break
    return option, groups


def _printed(text: str) -> str:
    for typed, printed in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("~", " "), ("&", " ")):
        text = text.replace(typed, printed)
    return text


def _add(parent: Any, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is not None:
        last.tail = (last.tail or "") + text
    else:
        parent.text = (parent.text or "") + text
