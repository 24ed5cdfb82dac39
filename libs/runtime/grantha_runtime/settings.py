"""Settings, read from `GRANTHA_*` variables."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default=Path("~/.local/share/grantha"), validate_default=True)
    database_url: SecretStr | None = None
    blob_url: str | None = None
    kafka_bootstrap: str | None = None
    kafka_config: dict[str, str] = Field(default_factory=dict, repr=False)
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    topic_prefix: str = Field(default="grantha", pattern=r"^[A-Za-z0-9._-]{1,100}$")
    topic_partitions: int = Field(default=6, ge=1)
    topic_replicas: int = Field(default=-1, ge=-1)
    max_event_bytes: int = Field(default=4 * 2**20, ge=2**14)
    max_document_bytes: int = Field(default=256 * 2**20, ge=1)
    batch_size: int = Field(default=200, ge=1)
    attempts: int = Field(default=3, ge=1)
    retry_seconds: float = Field(default=0.2, gt=0)
    dead_letter_run: int = Field(default=20, ge=1)
    settle_seconds: float = Field(default=60, gt=0)
    stall_seconds: float = Field(default=120, gt=0)
    stuck_seconds: float = Field(default=1800, gt=0)
    shutdown_seconds: float = Field(default=25, gt=0)
    probe_host: str = "127.0.0.1"
    probe_port: int | None = Field(default=None, ge=1, le=65535)
    replay_withdrawal_share: float = Field(default=0.1, ge=0, le=1)
    log_level: Literal["debug", "info", "warning", "error"] | None = None

    def embedded_in(self, home: Path) -> Self:
        """The same limits, on a store that shares nothing with the configured one."""
        return self.model_copy(
            update={"home": home, "database_url": None, "kafka_bootstrap": None, "blob_url": None}
        )

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, level: str | None) -> str | None:
        return level and level.lower()

    @model_validator(mode="after")
    def _kafka_has_a_database(self) -> Self:
        if self.kafka_bootstrap and not self.database_url:
            raise ValueError("GRANTHA_KAFKA_BOOTSTRAP needs GRANTHA_DATABASE_URL too")
        return self
