"""Writes a lyric in another script, if its spelling says enough to do so without guessing."""

from grantha_carnatic.text.transliteration.convert import transliterate, transliterate_all
from grantha_carnatic.text.transliteration.detect import InexactSpelling, detect_scheme
from grantha_carnatic.text.transliteration.schemes import SCHEMES, Scheme

__all__ = ["SCHEMES", "InexactSpelling", "Scheme", "detect_scheme", "transliterate", "transliterate_all"]
