"""One request to Gemini. This module is imported only when there is one to make."""

from google import genai
from google.genai import errors, types

from grantha_extractor.model.prompts import Answer
from grantha_extractor.settings import ExtractorSettings

_ATTEMPTS = 3


def ask(settings: ExtractorSettings, prompt: str, text: str) -> str:
    """The reply as it came, on schema or not. Raises ConnectionError if there is none."""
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
        response_json_schema=Answer.model_json_schema(),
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
