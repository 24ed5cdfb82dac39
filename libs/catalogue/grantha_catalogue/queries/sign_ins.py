"""The cookies that are signed in. All replicas of the desk share them, so signing out works everywhere."""

import hashlib

from grantha_runtime.storage.database import Db, scalar


def begin(db: Db, cookie: str, seconds: int) -> None:
    db.execute("DELETE FROM runtime.sign_ins WHERE ends_at < now()")
    db.execute(
        "INSERT INTO runtime.sign_ins VALUES (%s, now() + make_interval(secs => %s))", [_key(cookie), seconds]
    )


def is_live(db: Db, cookie: str) -> bool:
    return bool(scalar(db, "SELECT true FROM runtime.sign_ins WHERE key = %s", [_key(cookie)]))


def end(db: Db, cookie: str) -> None:
    db.execute("DELETE FROM runtime.sign_ins WHERE key = %s", [_key(cookie)])


def _key(cookie: str) -> bytes:
    return hashlib.sha256(cookie.encode(errors="replace")).digest()
