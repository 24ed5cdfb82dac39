"""Who may use the desk, and where it listens."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class DeskSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    tokens: SecretStr = SecretStr("")
    """`name:role:token`, parted by commas or newlines."""
    http_host: str = "127.0.0.1"
    http_port: int | None = Field(default=None, ge=0, le=65535)
    nightly: Literal["off"] | Annotated[int, Field(ge=0, le=23)] = 2
    """The hour, in UTC, of the audits and of re-harvesting what is due."""

    def port_or_default(self, asked: int | None) -> int:
        """The port that a command's --port names, or else the setting's, or else 8080."""
        return next(each for each in (asked, self.http_port, 8080) if each is not None)
