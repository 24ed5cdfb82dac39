"""A krithi's melody as rows of swaras, with the syllables under them."""

from typing import Literal

from grantha_contracts.model import Model

ANGA, AVARTANAM, HOLD = "|", "||", ","


class NotationRow(Model):
    """`swaras`, `units` and `syllables` run in step."""

    swaras: tuple[str, ...]
    """`S R G M P D N`, with an octave's dot only if it is printed; `,` holds the note before;
    `|` ends an anga, and `||` an avartanam."""
    units: tuple[float, ...]
    syllables: tuple[str, ...]
    section_order: int | None = None
    heading: str | None = None
    """As printed above it, if it is the first row under a heading."""
    sangati: int | None = None
    """Which variation of its line it is, from 1; null for a line that has only one."""
    pickup: int = 0
    """How many of its last entries lead into a next row, and count toward no avartanam."""
    remark: str | None = None


class NotationFlag(Model):
    code: Literal["length", "section", "swara", "tala"]
    row: int | None = None
    """From 0."""
    message: str


class Notation(Model):
    rows: tuple[NotationRow, ...]
    version: str | None = None
    """Whose rendering it follows."""
    angas: tuple[int, ...] = ()
    """The tala's, in beats."""
    kalai: int | None = None
    nadai: int | None = None
    """Units a beat, before the kalai doubles it."""
    eduppu: float | None = None
    """Beats from the start of the cycle to the first syllable."""
    inferred: tuple[str, ...] = ()
    """Those of `kalai`, `nadai` and `eduppu` that the source doesn't state."""
    avartanams: int = 0
    """How many it closes. Each with a wrong length has a flag."""
    flags: tuple[NotationFlag, ...] = ()

    @property
    def beat(self) -> int:
        """In units."""
        return (self.kalai or 1) * (self.nadai or 4)
