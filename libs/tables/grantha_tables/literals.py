"""The objects and arrays that a JavaScript or TypeScript file spells out. Nothing is run."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Language, Node, Parser

from grantha_tables.json_values import keeping_repeats, refusing_bad_json
from grantha_tables.trees import Malformed

_JSON_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})')


def literals_in(text: str) -> list[Any]:
    """A value that is computed, such as a call or a variable, is null."""
    import tree_sitter_typescript  # it is slow to import

    root = Parser(Language(tree_sitter_typescript.language_tsx())).parse(text.encode()).root_node
    with refusing_bad_json():
        if root.has_error:
            raise Malformed(f"it is not valid JavaScript or TypeScript: see line {_line_at_fault(root)}")
        return list(_outermost(root))


def _line_at_fault(node: Node) -> int:
    faulty = next((child for child in node.children if child.has_error), None)
    return _line_at_fault(faulty) if faulty and not node.is_error else node.start_point.row + 1


def _outermost(node: Node) -> Iterator[Any]:
    for child in node.named_children:
        yield from [_value(child)] if child.type in ("object", "array") else _outermost(child)


def _value(node: Node) -> Any:
    parts = [child for child in node.named_children if child.type != "comment"]
    match node.type:
        case "object":
            pairs = (each.named_children for each in parts if each.type == "pair")
            return keeping_repeats([(str(_value(pair[0])), _value(pair[-1])) for pair in pairs])
        case "array":
            return [_value(each) for each in parts]
        case "string" | "template_string":
            text = "".join(_unescaped(it) if it.type == "escape_sequence" else _text(it) for it in parts)
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case "number" | "property_identifier":
            return _text(node)
        case "binary_expression":
            values = [_value(each) for each in parts]
            return "".join(values) if all(isinstance(each, str) for each in values) else None
        case "parenthesized_expression" | "as_expression":
            return _value(parts[0])
    return None


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _unescaped(node: Node) -> str:
    escape = _text(node)
    if escape.startswith(("\\u{", "\\x")):
        return chr(min(int(escape[2:].strip("{}"), 16), 0x10FFFF))
    return json.loads(f'"{escape}"') if _JSON_ESCAPE.fullmatch(escape) else escape[1:].strip("\r\n")
