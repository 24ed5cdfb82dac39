"""Enough of the enricher's last word on a krithi to tell whether the next is news."""

import hashlib
from typing import Any, Self

from pydantic import model_validator

from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.model import Model


class LastEnrichment(Model):
    krithi_id: str
    version: int
    digest: str

    @classmethod
    def of(cls, enrichment: KrithiEnriched) -> Self:
        substance = enrichment.model_dump_json(exclude={"version"}, exclude_defaults=True)
        digest = hashlib.sha256(substance.encode()).hexdigest()
        return cls(krithi_id=enrichment.krithi_id, version=enrichment.version, digest=digest)

    @model_validator(mode="before")
    @classmethod
    def _of_a_whole_one(cls, kept: dict[str, Any]) -> dict[str, Any]:
        """As release 1 kept them."""
        return kept if "digest" in kept else dict(cls.of(KrithiEnriched.model_validate(kept)))
