"""A digest of a krithi's last enrichment, so that the enricher sends a new one only if it differs."""

import hashlib
from typing import Self

from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.model import Model


class LastEnrichment(Model):
    krithi_id: str
    version: int
    digest: str
    words: tuple[str, ...] = ()
    respells: int | None = None

    @classmethod
    def of(cls, enrichment: KrithiEnriched) -> Self:
        substance = enrichment.model_dump_json(exclude={"version", "respells"}, exclude_defaults=True)
        digest = hashlib.sha256(substance.encode()).hexdigest()
        return cls(**{name: it for name, it in enrichment if name in cls.model_fields}, digest=digest)
