"""One request to Gemini."""

import re
import time
from http import HTTPStatus
from typing import NamedTuple

from pydantic import BaseModel, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from grantha_runtime.errors import Declined

_ATTEMPTS = 3
_MAY_PASS = [408, 500, 502, 503, 504]


class Reply(NamedTuple):
    text: str
    """As it came, on schema or not."""
    model_version: str | None


class RateLimited(Declined):
    def __init__(self, seconds: float) -> None:
        super().__init__("Gemini answered 429")
        self.seconds = seconds


class GeminiSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    gemini_api_key: SecretStr | None = None
    gemini_model: str = "gemini-3.5-flash-lite"
    gemini_base_url: str | None = None
    gemini_timeout_seconds: PositiveFloat = 60
    gemini_retry_seconds: PositiveFloat = 2
    """Before the second attempt; it doubles for the third."""


def ask(settings: GeminiSettings, prompt: str, text: str, schema: type[BaseModel]) -> str:
    return consult(settings, prompt, text, schema, settings.gemini_timeout_seconds).text


def consult(
    settings: GeminiSettings, prompt: str, text: str, schema: type[BaseModel], patience: float
) -> Reply:
    """Raises Declined if there is no reply, and RateLimited if that takes a longer pause than `patience`."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _once(settings, prompt, text, schema)
        except RateLimited as limit:
            if limit.seconds > patience:
                raise
            time.sleep(limit.seconds)
    return _once(settings, prompt, text, schema)


def _once(settings: GeminiSettings, prompt: str, text: str, schema: type[BaseModel]) -> Reply:
    from google import genai  # slow to import, and most deployments have no key
    from google.genai import errors, types

    assert settings.gemini_api_key
    options = types.HttpOptions(
        base_url=settings.gemini_base_url,
        timeout=round(settings.gemini_timeout_seconds * 1000),
        retry_options=types.HttpRetryOptions(
            attempts=_ATTEMPTS,
            http_status_codes=_MAY_PASS,
            initial_delay=settings.gemini_retry_seconds,
            jitter=settings.gemini_retry_seconds,
        ),
    )
    config = types.GenerateContentConfig(
        system_instruction=prompt,
        response_mime_type="application/json",
        response_json_schema=schema.model_json_schema(),
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    key = settings.gemini_api_key.get_secret_value()
    try:
        with genai.Client(vertexai=False, api_key=key, http_options=options) as client:
            response = client.models.generate_content(
                model=settings.gemini_model, contents=text, config=config
            )
    except errors.APIError as error:
        if error.code == HTTPStatus.TOO_MANY_REQUESTS:
            asked = re.search(r"'retryDelay': '([\d.]+)s'", str(error.details))
            raise RateLimited(float(asked[1]) if asked else settings.gemini_retry_seconds) from error
        advice = f": it has no model {settings.gemini_model}; set GRANTHA_GEMINI_MODEL" * (error.code == 404)
        raise Declined(f"Gemini answered {error.code}{advice}") from error
    except Exception as error:  # the SDK lets the errors of whichever HTTP library it uses through
        raise Declined(f"Gemini gave no answer ({type(error).__name__})") from error
    blocked = response.prompt_feedback and response.prompt_feedback.block_reason
    ended = response.candidates[0].finish_reason if response.candidates else None
    if not response.candidates or ended not in (None, types.FinishReason.STOP):
        raise Declined(f"Gemini withheld its answer ({getattr(blocked or ended, 'name', 'no reason given')})")
    return Reply(response.text or "", response.model_version)
