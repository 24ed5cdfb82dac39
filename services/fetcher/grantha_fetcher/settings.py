"""How the fetcher treats other people's servers."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class FetcherSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    allow_hosts: str = ""
    """Names, addresses and networks, parted by commas, that may be fetched though they are not public."""
    host_interval_seconds: NonNegativeFloat = 1
    fetch_attempts: PositiveInt = 5
    fetch_backoff_seconds: PositiveFloat = 1
    """Before the second attempt. It doubles each time."""
    fetch_silence_seconds: PositiveFloat = 30
    fetch_seconds: PositiveFloat = 600
    contact: str | None = None
    """An address or a page at which a site's owner can reach you. It goes in the User-Agent."""
