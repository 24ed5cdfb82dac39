"""Audits of the catalogue."""

from grantha_contracts.events.judgements import Signature
from grantha_contracts.payload import Payload


class AuditCompleted(Payload):
    TYPE = "grantha.audit.completed.v1"

    audit: str
    signature: Signature

    @property
    def key(self) -> str:
        return self.audit
