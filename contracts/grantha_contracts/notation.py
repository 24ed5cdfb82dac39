"""A krithi's melody as rows of swaras, with the syllables under them."""

from typing import Literal

from grantha_contracts.model import Model

ANGA, AVARTANAM, HOLD = "|", "||", ","


class NotationRow(Model):
    """One printed row. `swaras`, `units` and `syllables` are lists of the same length."""

    swaras: tuple[str, ...]
    """`S R G M P D N`, with an octave's dot only if it is printed; `,` holds the note before;
    `|` ends an anga, and `||` an avartanam."""
    units: tuple[float, ...]
    syllables: tuple[str, ...]
    section_order: int | None = None
    heading: str | None = None
    """The heading as printed, if this is the first row under one."""
    sangati: int | None = None
    """Which variation of its line it is, from 1; null for a line that has only one."""
    pickup: int = 0
    """How many of its last entries lead into a next row, and count toward no avartanam."""
    remark: str | None = None


class NotationFlag(Model):
    code: Literal["length", "section", "swara", "tala"]
    row: int | None = None
    """The index of the row at fault, counted from 0."""
    message: str


class Notation(Model):
    rows: tuple[NotationRow, ...]
    version: str | None = None
    """Whose rendering it follows."""
    angas: tuple[int, ...] = ()
    """The length of each of the tala's angas, in beats."""
    kalai: int | None = None
    nadai: int | None = None
    """The units in a beat, before the kalai multiplies them."""
    eduppu: float | None = None
    """Beats from the start of the cycle to the first syllable."""
    inferred: tuple[str, ...] = ()
    """Those of `kalai`, `nadai` and `eduppu` that the source doesn't state."""
    avartanams: int = 0
    """How many complete cycles of the tala it has. Each one of the wrong length has a flag."""
    flags: tuple[NotationFlag, ...] = ()

    @property
    def beat(self) -> int:
        """The length of a beat, in units."""
        return (self.kalai or 1) * (self.nadai or 4)
