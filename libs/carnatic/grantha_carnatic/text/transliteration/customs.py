"""ISO 15919 in each Indic script, spelt as that script's readers expect in any language."""

import unicodedata

from grantha_carnatic.text.transliteration.brahmic import in_script
from grantha_carnatic.text.transliteration.schemes import Rewrites, rewrite
from grantha_contracts.record import Script

_NO_LETTER = r"(?![^\W\d_]|[’\u0310])"
_ANUSVARA = ("m(?=[kqgśṣsh])", "ṁ")
_OWN_NASAL = (("ṁ(?=[cj])", "ñ"), ("ṁ(?=[ṭḍ])", "ṇ"), ("ṁ(?=[td])", "n"))
_ALWAYS_ANUSVARA = (_ANUSVARA, (f"ṅ(?=[kg])|ñ(?=[cj])|ṇ(?=[ṭḍ])|n(?=[td])|m(?:(?=[pb])|{_NO_LETTER})", "ṁ"))
_IN_LATIN: dict[Script, Rewrites] = {
    "devanagari": (_ANUSVARA,),
    "tamil": (("ṁ(?=[kg])", "ṅ"), *_OWN_NASAL, ("ṁ", "m")),
    "telugu": _ALWAYS_ANUSVARA,
    "kannada": _ALWAYS_ANUSVARA,
    "malayalam": (
        _ANUSVARA,
        *_OWN_NASAL,
        ("ṁ(?=k)", "ṅ"),
        ("ṁ(?=p)", "m"),
        (f"ṅ(?=g)|m(?:(?=b)|{_NO_LETTER})", "ṁ"),
    ),
}
_CHILLUS = dict(zip("ണനരലള", "ൺൻർൽൾ", strict=True))
_IN_SCRIPT: dict[Script, Rewrites] = {
    "tamil": (
        ("ṁ", "ம்"),
        ("ஶ்ரீ", "ஸ்ரீ"),
        ("ஶ([ா-்]?)", r"ஸ\1¹"),
        ("ந(?<=[அ-்¹²³⁴].)(?!்த)", "ன"),
    ),
    "malayalam": (
        *((f"{letter}്(?![ക-ഹ])", chillu) for letter, chillu in _CHILLUS.items()),
        ("ര്(?!യ)", "ർ"),
        ("ൌ", "ൗ"),
        ("ള്(?![യളവ])", "ൾ"),
    ),
}


def by_custom(iso: str, script: Script) -> str:
    if script == "latin":
        return iso
    letters = in_script(rewrite(iso, _IN_LATIN[script]), script)
    return unicodedata.normalize("NFC", rewrite(letters, _IN_SCRIPT.get(script, ())))
