"""The extractor's limits, each well above real use, and its optional model."""

from pydantic import PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

_MIB = 1024 * 1024


class ExtractorSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    max_document_bytes: PositiveInt = 256 * _MIB
    max_text_bytes: PositiveInt = 32 * _MIB
    """Of an HTML page or a text file."""
    max_pages: PositiveInt = 20_000
    max_pixels: PositiveInt = 150_000_000
    """Of one image, or of one page as it is rendered for OCR."""
    max_unzipped_bytes: PositiveInt = 256 * _MIB
    max_document_seconds: PositiveFloat = 3600

    gemini_api_key: SecretStr | None = None
    gemini_model: str = "gemini-2.5-flash"
    gemini_base_url: str | None = None
    gemini_timeout_seconds: PositiveFloat = 60
    gemini_retry_seconds: PositiveFloat = 2
    """Before the second attempt; it doubles for the third."""
    gemini_max_characters: PositiveInt = 100_000
