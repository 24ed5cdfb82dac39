"""The extractor's limits, each well above real use, and its optional model."""

from pydantic import PositiveFloat, PositiveInt

from grantha_pipeline.gemini import GeminiSettings

_MIB = 1024 * 1024


class ExtractorSettings(GeminiSettings):
    max_document_bytes: PositiveInt = 256 * _MIB
    max_text_bytes: PositiveInt = 32 * _MIB
    """The limit for an HTML page, a text file, or the markup in a Word document."""
    max_composition_characters: PositiveInt = 50_000
    """The limit for one composition's lyric, in one script."""
    max_pages: PositiveInt = 20_000
    max_pixels: PositiveInt = 150_000_000
    """The limit for one image, or for one page as it is rendered for OCR."""
    max_unzipped_bytes: PositiveInt = 256 * _MIB
    max_document_seconds: PositiveFloat = 3600
    gemini_max_characters: PositiveInt = 100_000
