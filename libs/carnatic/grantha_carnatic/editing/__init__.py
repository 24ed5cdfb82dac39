"""A curator's edits. They are applied on top of the sources' record, which itself never changes."""

from grantha_carnatic.editing.applying import Landing, edited, landings, stranded
from grantha_carnatic.editing.basis import basis_of
from grantha_carnatic.editing.borrowing import with_sources
from grantha_carnatic.editing.changing import NoChange, with_changes
from grantha_carnatic.editing.enriching import as_accepted, with_suggestions
from grantha_carnatic.editing.places import EditError
from grantha_carnatic.editing.remaking import remade

__all__ = [
    "EditError",
    "Landing",
    "NoChange",
    "as_accepted",
    "basis_of",
    "edited",
    "landings",
    "remade",
    "stranded",
    "with_changes",
    "with_sources",
    "with_suggestions",
]
