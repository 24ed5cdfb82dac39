"""Rare, old and mistyped signs of the Indic scripts, as they are usually written."""

import re

_USUAL = {
    "ऀ": "ं", "ऄ": "ऎ", "ऺ": "े", "ऻ": "ो", "ॎ": "े", "ॏ": "ौ", "ॕ": "े", "ॖ": "ु", "ॗ": "ू", "ॠ": "ऋ", "ॡ": "ऌ",
    "ॢ": "्लृ", "ॣ": "्लृ", "ॲ": "ए", "ॳ": "ए", "ॴ": "ओ", "ॵ": "औ", "ॶ": "उ", "ॷ": "ऊ", "ॸ": "ड", "ॹ": "ज",
    "ॺ": "य", "ॻ": "ग", "ॼ": "ज", "ॾ": "ड", "ॿ": "ब", "ꣳ": "ं", "ꣲ": "ं", "ᳵ": "ः", "ᳶ": "ः",
    "ఀ": "ఁ", "ఄ": "ం", "ౘ": "చ", "ౙ": "జ", "ౚ": "ఱ", "ౝ": "న్", "ౠ": "ఋ", "ౡ": "ఌ", "ౢ": "్లృ", "ౣ": "్లృ",
    "ಀ": "ಂ", "ೝ": "ನ್", "ೠ": "ಋ", "ೡ": "ಌ", "ೢ": "್ಲೃ", "ೣ": "್ಲೃ", "ೱ": "ಃ", "ೲ": "ಃ", "ೳ": "ಂ",
    "ഀ": "ം", "ഄ": "ം", "ഺ": "റ്റ", "഻": "്", "഼": "്", "ൎ": "ർ", "ൔ": "മ്", "ൕ": "യ്", "ൖ": "ഴ്", "ൟ": "ഈ",
    "ൠ": "ഋ", "ൡ": "ഌ", "ൢ": "്ലൃ", "ൣ": "്ലൃ", "ௗ": "ௌ",
}  # fmt: skip
_ANUSVARA = {"౦": "ం", "೦": "ಂ", "൦": "ം"}
_ZEROS = "".join(_ANUSVARA)
_UNUSUAL = re.compile(f"[{''.join(_USUAL)}{_ZEROS}](?:(?<![{_ZEROS}])|(?<=[అ-ౌಅ-ೌഅ-ൌ].))")


def usual_signs(text: str) -> str:
    """A zero after a letter is an anusvara, which it looks like. The text is in NFC."""
    if text.isascii():
        return text
    return _UNUSUAL.sub(lambda sign: _USUAL.get(sign[0]) or _ANUSVARA[sign[0]], text)
