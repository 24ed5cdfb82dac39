"""What is wrong with a request's fields, in a person's words."""

from collections.abc import Mapping, Sequence
from typing import Any

_WORDS = {
    "missing": "This is needed.",
    "string_too_short": "This is needed.",
    "string_too_long": "Give at most {max_length:,} characters.",
    "string_pattern_mismatch": "It has a character that can't stand here.",
    "too_short": "Give at least {min_length}.",
    "too_long": "Give at most {max_length:,}.",
    "greater_than_equal": "Give {ge:,} or more.",
    "less_than_equal": "Give {le:,} or less.",
    "literal_error": "{input!r} is not one of {expected}.",
    "extra_forbidden": "There is no such field.",
    "json_invalid": "It is not JSON.",
    **dict.fromkeys(
        ("int_parsing", "int_from_float", "int_type", "int_parsing_size"), "Give a whole number."
    ),
    **dict.fromkeys(("bool_parsing", "bool_type"), "Give true or false."),
    **dict.fromkeys(("string_type", "string_unicode"), "Give text."),
    **dict.fromkeys(("list_type", "tuple_type"), "Give a list."),
}


def faults_by_field(errors: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    faults: dict[str, str] = {}
    for error in errors:
        name = next((part for part in error["loc"][1:] if isinstance(part, str)), "body")
        words = _WORDS.get(error["type"], "It is not in a form that can be used.")
        faults.setdefault(
            name[:100], words.format(input=str(error.get("input"))[:60], **error.get("ctx", {}))
        )
    return faults
