"""The ways in which a fetch fails."""


class NotFetched(Exception):
    def __init__(self, reason: str, status: int | None = None, *, is_gone: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.is_gone = is_gone


class NotNow(NotFetched):
    """Another attempt may succeed."""

    def __init__(self, reason: str, status: int | None = None, *, retry_after: float = 0) -> None:
        super().__init__(reason, status)
        self.retry_after = retry_after
        self.unreachable_origin: str | None = None
        """Set if not even the site's robots.txt could be had."""
