"""How the public site names itself."""

from pydantic import AnyHttpUrl
from pydantic_settings import BaseSettings, SettingsConfigDict


class SiteSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    site_url: AnyHttpUrl | None = None
    """The address in citations, the sitemap and the feed. By default it is each request's own."""
