"""What is noted of a krithi's edited text, which is its first lyric in house style."""

from typing import Literal

from grantha_contracts.model import Model


class EmendedWord(Model):
    """A word that the edited text spells otherwise than its source."""

    section_order: int
    printed: str
    word: str
    """The printed word in house style, letter for letter."""
    edited: str
    reason: Literal["ruling", "witness", "model", "stray mark"]
    """A curator's ruling on the word, another witness's spelling, the language's model, or a typing slip."""


class DoubtfulWord(Model):
    """A word that may be misspelt, and is left as it is."""

    section_order: int
    word: str
    line: str
    """The line of the edited text that has it."""
    suggestions: tuple[str, ...] = ()
    is_ill_formed: bool = False
    """Whether some script can't write it."""


class Edition(Model):
    """What a krithi's review status keeps of its edited text."""

    title: str | None
    """The uniform title, unless a curator has given one."""
    witness_id: str | None
    language: str | None
    stem: str
    """The sounds of its shortest title. A krithi that opens with them is a namesake."""
    words: tuple[str, ...]
    """The words on which a ruling would change the text."""
