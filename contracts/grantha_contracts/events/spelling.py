"""What curators say of a word's spelling."""

from grantha_contracts.events.judgements import Signature
from grantha_contracts.payload import Payload


class WordRuled(Payload):
    """A curator says how every edited text of one language spells a word. The last ruling on a word wins."""

    TYPE = "grantha.word.ruled.v1"

    language: str | None
    """Null means the lyrics whose language is not known."""
    word: str
    spelling: str
    """Both are in house style. If they are the same, the word is right as it is."""
    is_withdrawn: bool = False
    signature: Signature

    @property
    def key(self) -> str:
        return f"word/{self.language or ''}/{self.word}"

    @property
    def decided_subject(self) -> str | None:
        return self.key
