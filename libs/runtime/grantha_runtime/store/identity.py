"""A store's id, which its database, its log and its folder of blobs each hold.

The id goes with the log. A database that is rebuilt from Kafka takes the topics' id. A copy of an embedded
log, and a log that is restored somewhere else, go their own way from then on, so each gets a new id.
"""

from uuid import uuid4

from psycopg.conninfo import conninfo_to_dict

from grantha_runtime.errors import Misconfigured
from grantha_runtime.log import Apart, Log
from grantha_runtime.settings import Settings
from grantha_runtime.storage.blobs import Owner
from grantha_runtime.storage.database import Db, connect, scalar

_PLACE = """SELECT system_identifier || '/' || oid FROM pg_control_system(), pg_database
            WHERE datname = current_database()"""


def owner_of(settings: Settings, database_url: str, log: Log) -> Owner:
    with connect(database_url) as db:
        known = _recorded(db, log)
    if not known and isinstance(log, Apart):
        known = log.claim(uuid4().hex)
    assert known, "an embedded store gets its id when it is opened"
    return Owner(known, address_of(settings, database_url, log))


def address_of(settings: Settings, database_url: str, log: Log) -> str:
    """Where the log is kept, without any password. A home that holds its own blobs may be moved."""
    if isinstance(log, Apart):
        return f"the log {log.name}"
    if is_private(settings, database_url):
        return f"the private database of {settings.home if settings.blob_url else 'this home'}"
    given = conninfo_to_dict(database_url)
    return f"the database {given.get('dbname', '')} at {given.get('host', '')}:{given.get('port', 5432)}"


def is_private(settings: Settings, database_url: str) -> bool:
    """A command's child process is given the private database by its URL."""
    note = settings.home / "postgres/sockets"
    return not settings.database_url or (
        note.exists() and note.read_text() == conninfo_to_dict(database_url).get("host")
    )


def name_embedded(db: Db, settings: Settings, log: Log) -> None:
    """Give an id to an embedded store that has none, or that is a copy of another."""
    place = scalar(db, _PLACE)
    if not settings.database_url:  # a copied home has the same cluster in another folder
        place += f"/{(settings.home / 'postgres/data').stat().st_ino}"
    if place != scalar(db, "SELECT place FROM runtime.identity WHERE log = %s", [log.name]):
        db.execute(
            """INSERT INTO runtime.identity AS kept VALUES (%s, %s, %s)
               ON CONFLICT (log) DO UPDATE SET store_id = excluded.store_id, place = excluded.place
               WHERE kept.place <> excluded.place""",
            [log.name, uuid4().hex, place],
        )


def check_same_store(db: Db, log: Log) -> None:
    """Refuse a log of another store that goes by the same name, as one on another Kafka cluster may."""
    if not isinstance(log, Apart) or not (own := _recorded(db, log)):
        return
    if (owner := log.owner()) not in (None, own):
        raise Misconfigured(
            f"This database belongs to the store {own}, and the log {log.name} to the store {owner}. "
            "Check GRANTHA_DATABASE_URL and GRANTHA_KAFKA_BOOTSTRAP. To make a database for this log, "
            "run `grantha rebuild --all` on an empty one."
        )


def join_log(db: Db, log: Log) -> None:
    """Once a database and a log are known to have the same past: let both hold the same id."""
    if isinstance(log, Apart):
        owner = log.claim(_recorded(db, log) or uuid4().hex)
        db.execute("INSERT INTO runtime.identity VALUES (%s, %s) ON CONFLICT DO NOTHING", [log.name, owner])


def _recorded(db: Db, log: Log) -> str | None:
    store_id: str | None = scalar(db, "SELECT store_id FROM runtime.identity WHERE log = %s", [log.name])
    return store_id
