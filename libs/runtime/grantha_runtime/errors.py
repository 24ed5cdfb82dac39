"""The failures that are not an event's fault."""


class Unavailable(Exception):
    """The broker or the blob store doesn't answer. It is waited out."""


class Misconfigured(Exception):
    """A prerequisite is missing or wrong. The message gives the remedy."""


class LostLog(Misconfigured):
    """The log is empty, and the blobs show that it was not always."""


class Declined(ConnectionError):
    """An optional helper won't answer. The event becomes a dead letter, which says nothing of the service."""


class Stopping(Exception):
    """The process is ending, and the work in hand goes back unacknowledged."""


def is_outage(error: BaseException) -> bool:
    import psycopg  # the readers' process has no database, and needn't load it

    if isinstance(error, psycopg.OperationalError):
        # Class 54, a value past one of PostgreSQL's limits, would fail the same way for ever.
        return not (error.sqlstate or "").startswith("54")
    return isinstance(error, Unavailable | psycopg.errors.ReadOnlySqlTransaction)
