"""A facet, such as `raga:todi`, is anything that krithis are filtered or counted by."""

GENERATED = "generated"
"""The queue of enrichments, which are reviewed apart from the sources' text."""
LONGEST_VALUE = 200  # it must fit in an index entry


def facet(name: str, value: object) -> str:
    return f"{name}:{str(value)[:LONGEST_VALUE]}"
