"""Noticing a log that was lost: it is empty, and the blobs show that it was not always."""

from grantha_contracts.topics import TOPICS
from grantha_runtime.errors import LostLog
from grantha_runtime.log import InDatabase
from grantha_runtime.store import identity
from grantha_runtime.store.opening import Store


def lost_log(store: Store) -> str | None:
    """What to tell someone who relies on a log that is empty, if documents were stored before."""
    if not _is_empty(store) or not any(True for _ in store.blobs.holders()):
        return None
    address = identity.address_of(store.settings, store.database_url, store.log)
    return (
        f"The log is empty, but the blob store holds documents. If {address} was lost, restore "
        "a backup, which alone brings the log back: `grantha log import FOLDER`. If you meant "
        "another store, check GRANTHA_DATABASE_URL and GRANTHA_KAFKA_BOOTSTRAP. To begin a new store, "
        "give it its own GRANTHA_HOME or GRANTHA_BLOB_URL."
    )


def refuse_if_lost(store: Store) -> None:
    """Refuse an empty embedded log if the blobs belong to an earlier store at the same address."""
    if not isinstance(store.log, InDatabase) or not _is_empty(store):
        return
    own = identity.owner_of(store.settings, store.database_url, store.log)
    for holder in store.blobs.holders():
        # Blobs from before stores had ids name no holder. They are taken to be the private database's.
        stood_here = (
            store.blobs.address_of(holder) == own.address if holder else not store.settings.database_url
        )
        if holder != own.id and stood_here and (loss := lost_log(store)):
            raise LostLog(loss)


def _is_empty(store: Store) -> bool:
    return not any(store.log.ends([topic.name for topic in TOPICS]).values())
