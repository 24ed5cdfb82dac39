"""One request to Gemini."""

from pydantic import BaseModel, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

_ATTEMPTS = 3


class GeminiSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRANTHA_", env_ignore_empty=True, frozen=True)

    gemini_api_key: SecretStr | None = None
    gemini_model: str = "gemini-2.5-flash"
    gemini_base_url: str | None = None
    gemini_timeout_seconds: PositiveFloat = 60
    gemini_retry_seconds: PositiveFloat = 2
    """Before the second attempt; it doubles for the third."""


def ask(settings: GeminiSettings, prompt: str, text: str, schema: type[BaseModel]) -> str:
    """The reply as it came, on schema or not. Raises ConnectionError if there is none."""
    from google import genai  # slow to import, and most deployments have no key
    from google.genai import errors, types

    assert settings.gemini_api_key
    options = types.HttpOptions(
        base_url=settings.gemini_base_url,
        timeout=round(settings.gemini_timeout_seconds * 1000),
        retry_options=types.HttpRetryOptions(
            attempts=_ATTEMPTS,
            initial_delay=settings.gemini_retry_seconds,
            jitter=settings.gemini_retry_seconds,
        ),
    )
    config = types.GenerateContentConfig(
        system_instruction=prompt,
        temperature=0,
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
        raise ConnectionError(f"Gemini answered {error.code}") from error
    except Exception as error:  # the SDK lets the errors of whichever HTTP library it uses through
        raise ConnectionError(f"Gemini gave no answer ({type(error).__name__})") from error
    return response.text or ""
