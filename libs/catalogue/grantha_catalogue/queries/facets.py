"""A facet, such as `raga:todi`, is anything that krithis are filtered or counted by."""

GENERATED = "generated"
"""The queue of enrichments, which are reviewed apart from the sources' text."""
LONGEST_VALUE = 200  # it must fit in an index entry


def facet(name: str, value: object) -> str:
    return f"{name}:{str(value)[:LONGEST_VALUE]}"


ILL_FORMED = facet(f"{GENERATED}/reason", "check-spelling")
"""Of a krithi whose waiting scripts have a word that no script can have."""
