"""A digest of a krithi's last enrichment, so that the enricher sends a new one only if it differs."""

import hashlib
from typing import Self

from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.lore import Lore
from grantha_contracts.model import Model


class LastEnrichment(Model):
    krithi_id: str
    version: int
    digest: str
    words: tuple[str, ...] = ()
    respells: int | None = None
    lore_digest: str = ""

    @classmethod
    def of(cls, enrichment: KrithiEnriched) -> Self:
        return cls(
            **{name: it for name, it in enrichment if name in cls.model_fields},
            digest=_digest(enrichment, "version", "respells", "made_from"),
            lore_digest=_digest(enrichment.lore or Lore()),
        )

    def has(self, lore: Lore | None) -> bool:
        return self.lore_digest == _digest(lore or Lore())


def _digest(model: Model, *left_out: str) -> str:
    substance = model.model_dump_json(exclude=set(left_out), exclude_defaults=True)
    return hashlib.sha256(substance.encode()).hexdigest()
