"""Audits of the catalogue."""

from typing import Literal

from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.judgements import Signature
from grantha_contracts.ids import derive_id
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_contracts.standing import Change


class Remedy(Model):
    """What would mend a finding. Each is a replay or a signed decision; none touches a table."""

    kind: Literal["replay", "edit", "override", "name", "duplicate"]
    document_id: str | None = None
    """For a replay: the document to read again."""
    change: Change | None = None
    """For an edit: the one that is suggested."""
    name: str | None = None
    """For a name: as it is printed."""
    other_id: str | None = None
    """For a duplicate: the other krithi."""


class Finding(Model):
    krithi_id: str
    title: str | None
    message: str
    text: str | None = None
    """The words at fault."""
    remedy: Remedy

    @property
    def fingerprint(self) -> str:
        return derive_id(self.krithi_id, self.message, self.text, self.remedy.other_id)


class AuditCompleted(Payload):
    """The audits of one run share a correlation id."""

    TYPE = "grantha.audit.completed.v1"

    audit: str
    checked: int = 0
    """How many krithis it read."""
    found: int = 0
    findings: Blob | None = None
    """A JSON array of `Finding`, kept by reference since it grows with the catalogue; null if none."""
    signature: Signature

    @property
    def key(self) -> str:
        return self.audit


class FindingDismissed(Payload):
    """It is no fault. This holds until the finding changes, and so has another fingerprint."""

    TYPE = "grantha.finding.dismissed.v1"

    audit: str
    fingerprint: str
    is_withdrawn: bool = False
    signature: Signature

    @property
    def key(self) -> str:
        return f"{self.audit}/{self.fingerprint}"

    @property
    def decided_subject(self) -> str | None:
        return f"finding/{self.key}"
