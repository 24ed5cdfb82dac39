"""Taking back a decision that changed the evidence or the rules."""

from grantha_contracts.events.judgements import Signature
from grantha_contracts.payload import Payload


class DecisionUndone(Payload):
    """It is sent with the events that put the names, rules, judgements or documents as they would have been.

    It tells the curator service to strike out what rules approved on the strength of the undone decision.
    """

    TYPE = "grantha.decision.undone.v1"

    since: int
    """The `sequence` of the earliest decision that is taken back."""
    request_ids: tuple[str, ...] = ()
    """The correlation ids of the requests that are taken back whole."""
    is_restatement: bool = False
    """Whether the other events of this request only restate what is left in force, and decide nothing new."""
    signature: Signature

    @property
    def key(self) -> str:
        return str(self.since)
