"""When two people decide the same subject, the second must have seen the first's decision."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from grantha_contracts.payload import Payload
from grantha_runtime.storage.database import Db, lock, scalar

_NOW = "(extract(epoch FROM clock_timestamp()) * 1e6)::bigint"


class LastSeen(NamedTuple):
    """What someone had seen when they decided."""

    moment: int
    own_author: str | None = None
    """Their own later decisions count as seen, as they are for a program that sends several."""


class Overtaken(Exception):
    pass


def moment_seen(db: Db) -> int:
    """The latest moment up to which the read models show the effect of every decision."""
    with db.transaction():
        lock(db, "claims", shared=True)
        query = f"""SELECT least({_NOW}, min(moment) - 1) FROM runtime.claims
                    WHERE correlation_id IN (SELECT correlation_id FROM runtime.owed)"""
        return int(scalar(db, query))


def claim(db: Db, payloads: Sequence[Payload], correlation_id: str, last_seen: LastSeen | None) -> None:
    """Note who decides each payload's subject. Call it in the transaction that stages them.

    It raises Overtaken if someone else has decided one of those subjects after `last_seen`. With no
    `last_seen`, nothing is checked, and the new decision replaces any earlier one.
    """
    subjects = {
        hashlib.sha256(ascii(each.decided_subject).encode()).hexdigest()
        for each in payloads
        if each.decided_subject
    }
    if not subjects:
        return
    lock(db, "claims")
    later = "SELECT author FROM runtime.claims WHERE matter = ANY(%s) AND moment > %s AND author <> %s"
    if last_seen and (
        other := scalar(db, later, [list(subjects), last_seen.moment, last_seen.own_author or ""])
    ):
        raise Overtaken(f"{other} has decided this since you saw it. Look again to see how.")
    authors = (signature.author for each in payloads if (signature := getattr(each, "signature", None)))
    db.execute(
        f"""INSERT INTO runtime.claims SELECT unnest(%s::text[]), {_NOW}, %s, %s ON CONFLICT (matter)
            DO UPDATE SET (moment, author, correlation_id) =
                          (excluded.moment, excluded.author, excluded.correlation_id)""",
        [list(subjects), next(authors, "Someone").replace("\0", "?"), correlation_id],
    )
