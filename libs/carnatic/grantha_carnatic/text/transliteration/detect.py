"""Which scheme a text is written in."""

import re
import unicodedata

from grantha_carnatic.text.solfa import is_solfa
from grantha_carnatic.text.transliteration.schemes import SCHEMES, Scheme

_LETTERS = {
    "latin": re.compile("[A-Za-z\u0100-\u017f\u1e00-\u1eff]"),
    "devanagari": re.compile("[\u0904-\u0961]"),
    "tamil": re.compile("[\u0b80-\u0bff]"),
    "telugu": re.compile("[\u0c00-\u0c7f]"),
    "kannada": re.compile("[\u0c80-\u0cff]"),
    "malayalam": re.compile("[\u0d00-\u0d7f]"),
}
_TAMIL_DIGIT = re.compile("[க-்][1-4¹²³⁴₁-₄]")
_ISO_ONLY = re.compile("[ēōḻṟṉ\u0325]", re.IGNORECASE)
_S_IS_PALATAL = re.compile(r"S(?<!k.)[rvyc]|S(?<!\w.)(?!a[DNT])|sh[TN]|ksh|\bsha[DNT]")
_SH_IS_PALATAL = re.compile(r"sh(?<!k..)[rvyc]|sh(?<!\w..)(?!a[DNT])|S[TN]|kS|\bSa[DNT]")


def _once_a_line(*signs: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(signs)}).*")


_DIACRITIC = _once_a_line("(?i:[āīūēōṛṝḷḻṟṉṁṃḥṅñṭḍṇśṣ\u0325])")
_MEANINGFUL_CAPITAL = _once_a_line("[AIUEOTDNLMHRS](?:(?<=[a-z].)|(?<=[a-z][(].))")
_CASUAL_SIGNS = ("aa", "ee", "ii", "oo", "uu", *"fqxFQX")
_CASUAL = _once_a_line(*_CASUAL_SIGNS)
_UNDISCIPLINED = _once_a_line(*_CASUAL_SIGNS, *"BCKPVWYZ", "\n[GJMH][a-z]")  # or a capital of no sound

_MARKED = 0.2  # the least share of a lyric's words that have a long vowel or a retroflex
_STRAY = 0.05  # the share of words that may be mistyped


class InexactSpelling(ValueError):
    """The text doesn't show how it is pronounced. The message says why."""


def detect_scheme(text: str) -> Scheme:
    """Raises InexactSpelling where transliterating would be guessing."""
    text = unicodedata.normalize("NFC", text)
    script = _script(text)
    if script == "tamil" and not _TAMIL_DIGIT.search(text):
        raise InexactSpelling("Tamil script without pronunciation digits doesn't tell k from kh, g and gh")
    return SCHEMES[_romanisation(text) if script == "latin" else script]


def _script(text: str) -> str:
    possible = ["latin"] if text.isascii() else _LETTERS
    present = [script for script in possible if _LETTERS[script].search(text)]
    if not present:
        raise InexactSpelling("it has no letters of the six scripts")
    if len(present) == 1:
        return present[0]
    counts = {script: len(_LETTERS[script].findall(text)) for script in present}
    if max(counts.values()) < (1 - _STRAY) * sum(counts.values()):
        raise InexactSpelling("it mixes scripts")
    return max(counts, key=counts.__getitem__)


def _romanisation(text: str) -> str:
    text = "\n".join(line for line in text.split("\n") if not is_solfa(line)) or text
    words = list(filter(_LETTERS["latin"].search, text.split()))

    if not words:
        raise InexactSpelling("it has no words")
    a_word_a_line = "\n".join(["", *words])

    def share(sign: re.Pattern[str]) -> float:
        return len(sign.findall(a_word_a_line)) / len(words)

    if not text.isascii() and share(_DIACRITIC) >= _MARKED and share(_CASUAL) <= _STRAY:
        return "iso" if _ISO_ONLY.search(text) else "iast"
    is_disciplined = share(_UNDISCIPLINED) <= _STRAY and not any(has_idle_h(text, stop) for stop in "ct")
    if is_disciplined and share(_MEANINGFUL_CAPITAL) >= _MARKED:
        return "hk-sh" if sh_is_palatal(text) else "hk"
    raise InexactSpelling("its spelling is casual, and doesn't reliably show vowel length or retroflexion")


def sh_is_palatal(text: str) -> bool:
    """ś is commoner than ṣ, which decides when the consonants around `sh` and `S` don't."""
    for_sh = len(_SH_IS_PALATAL.findall(text)), text.count("sh")
    return for_sh > (len(_S_IS_PALATAL.findall(text)), text.count("S"))


def has_idle_h(text: str, stop: str) -> bool:
    """Whether `ch` or `th` is so common that it must stand for plain c or t."""
    return text.count(f"{stop}h") > max(2, text.count(stop) * 2 / 3)
