"""The edited text in each script, by that script's own custom."""

from grantha_carnatic.text.transliteration import SCHEMES, transliterate_all
from grantha_contracts.record import Script


def written(edited: str, script: Script, language: str | None) -> str:
    """Takes house-style Latin, and keeps its lines."""
    if script == "latin":
        return edited
    as_tamil = (script, language) == ("tamil", "ta")
    return transliterate_all([edited], SCHEMES["iso"], script, in_tamil_spelling=as_tamil)[0]
