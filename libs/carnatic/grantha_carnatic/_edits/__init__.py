"""A curator's edits lie over the sources' record, which stays as it was."""

from grantha_carnatic._edits.applying import Landing, applies_to, edited, landings, stranded
from grantha_carnatic._edits.borrowing import with_sources
from grantha_carnatic._edits.changing import remade, with_changes
from grantha_carnatic._edits.enriching import as_accepted, with_suggestions
from grantha_carnatic._edits.places import EditError

__all__ = [
    "EditError",
    "Landing",
    "applies_to",
    "as_accepted",
    "edited",
    "landings",
    "remade",
    "stranded",
    "with_changes",
    "with_sources",
    "with_suggestions",
]
