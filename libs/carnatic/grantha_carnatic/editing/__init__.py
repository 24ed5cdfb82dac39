"""A curator's edits lie over the sources' record, which stays as it was."""

from grantha_carnatic.editing.applying import Landing, applies_to, edited, landings, stranded
from grantha_carnatic.editing.borrowing import with_sources
from grantha_carnatic.editing.changing import remade, with_changes
from grantha_carnatic.editing.enriching import as_accepted, with_suggestions
from grantha_carnatic.editing.places import EditError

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
