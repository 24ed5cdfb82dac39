"""Audits of the catalogue, and the faults that a curator sets aside."""

from typing import Literal

from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.judgements import Signature
from grantha_contracts.ids import derive_id
from grantha_contracts.model import Model
from grantha_contracts.payload import AboutDocument, Payload
from grantha_contracts.standing import Change


class Remedy(Model):
    """What would mend a finding: a replay, or a decision that a person must make."""

    kind: Literal["replay", "edit", "override", "name", "duplicate"]
    document_id: str | None = None
    """For a replay: the document to read again."""
    change: Change | None = None
    """For an edit: the suggested change."""
    name: str | None = None
    """For a name: the name as the document prints it."""
    other_id: str | None = None
    """For a duplicate: the other krithi."""
    witness_id: str | None = None
    """For a replay: the witness that is at fault."""
    otherwise: Literal["edit", "override"] = "edit"
    """For a replay: what is left to do if today's reader reads the document no better."""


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
    """The result of one audit. Audits that ran together share a correlation id."""

    TYPE = "grantha.audit.completed.v1"

    audit: str
    checked: int = 0
    """How many krithis the audit looked at."""
    found: int = 0
    findings: Blob | None = None
    """A JSON array of `Finding`, or null if there is none. It is a blob because it can be large."""
    signature: Signature

    @property
    def key(self) -> str:
        return self.audit


class FindingDismissed(Payload):
    """A curator says that a finding is no fault. If the finding changes, it is shown again."""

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


class FailureCleared(AboutDocument):
    """A curator gives a failed document up. If it fails in another way, it is shown again."""

    TYPE = "grantha.failure.cleared.v1"

    fingerprint: str
    """Stands for the failure's reason, and for the document's last success before it."""
    is_withdrawn: bool = False
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return f"failure/{self.key}"
