"""What curators say of a composer, a raga or a tala, beyond its names."""

from typing import Literal

from grantha_contracts.events.judgements import Signature
from grantha_contracts.payload import Payload

FactKind = Literal["composer", "raga", "tala"]
FactName = Literal[
    "born", "died", "languages", "signatures", "deity", "mela", "arohanam", "avarohanam", "angas"
]
FactValue = int | str | tuple[int, ...] | tuple[str, ...] | None


class FactStated(Payload):
    """A curator states one fact, in place of the reference tables. The last statement of each fact wins."""

    TYPE = "grantha.fact.stated.v1"

    kind: FactKind
    entity_id: str
    fact: FactName
    value: FactValue
    """Null says that the fact is not known, whatever the tables have."""
    is_withdrawn: bool = False
    """Takes the statement back, so that the tables apply again."""
    signature: Signature

    @property
    def key(self) -> str:
        return f"fact/{self.kind}/{self.entity_id}/{self.fact}"

    @property
    def decided_subject(self) -> str | None:
        return self.key
