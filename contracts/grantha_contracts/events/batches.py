"""A batch is the requests that were submitted together. Its id is the correlation id of all its events."""

from typing import Literal

from grantha_contracts.events.judgements import Signature
from grantha_contracts.payload import Payload

BatchKind = Literal["import", "harvest", "reharvest"]


class AboutBatch(Payload):
    batch_id: str

    @property
    def key(self) -> str:
        return self.batch_id


class BatchEvent(AboutBatch):
    """What a person does with a batch. Of two such events, the later one in the log wins."""

    signature: Signature


class BatchOpened(BatchEvent):
    TYPE = "grantha.batch.opened.v1"

    kind: BatchKind
    name: str


class BatchPaused(BatchEvent):
    """No more of the batch is fetched or read. What has been read goes on to review."""

    TYPE = "grantha.batch.paused.v1"


class BatchResumed(BatchEvent):
    TYPE = "grantha.batch.resumed.v1"


class BatchCancelled(BatchEvent):
    """What is not yet fetched or read is dropped. What has been read stays."""

    TYPE = "grantha.batch.cancelled.v1"


class BatchFinalized(BatchEvent):
    """A person has signed the batch off. It takes no more retries or decisions."""

    TYPE = "grantha.batch.finalized.v1"


class EntrySkipped(AboutBatch):
    """A file name, a manifest's row or an index's entry for which no import was requested."""

    TYPE = "grantha.entry.skipped.v1"

    place: str
    """Such as `list.csv, row 12`."""
    reason: str
    failed: bool = True
    """False if skipping the entry loses nothing, as with a duplicate."""
    url: str | None = None
    title: str | None = None
    raga: str | None = None

    @property
    def discriminator(self) -> str:
        return self.place
