"""Conversion by aksharamukha, to the spelling that readers of each script expect."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from grantha_carnatic.text.old_signs import usual_signs
from grantha_carnatic.text.solfa import as_syllables, is_solfa
from grantha_carnatic.text.transliteration.aksharamukha import converted, converted_all
from grantha_carnatic.text.transliteration.schemes import Rewrites, Scheme, rewrite
from grantha_carnatic.text.transliteration.tamil import spelt_in_tamil
from grantha_contracts.record import Script


class _Script(NamedTuple):
    name: str
    """The script's name in aksharamukha."""
    rewrites: Rewrites = ()


class Group(NamedTuple):
    texts: Sequence[str]
    scheme: Scheme


_TAMIL_AS_SUNG = (
    ("ஶ்ரீ", "ஸ்ரீ"),
    ("ஶ([ா-்]?)", r"ஸ\1¹"),
    ("ʼ(?<=[ரல][ுூ].)", "²"),
    *((f"ம்ʼ(?=[{stops}])", f"{nasal}்") for stops, nasal in (("க", "ங"), ("சஜ", "ஞ"), ("ட", "ண"), ("த", "ந"))),
    ("ʼ", ""),
    ("꞉", ":"),
    ("ௐ", "ஓம்"),
    (r"\((?<=\S.)அ\)", "’"),  # an avagraha, which is not sung
    ("ந(?<=[அ-்¹²³⁴].)(?!்த)", "ன"),
)
_MALAYALAM_AS_WRITTEN = (
    *(
        (f"ം(?=[{stops}])", f"{nasal}്")
        for stops, nasal in (("ക", "ങ"), ("ച-ഝ", "ഞ"), ("ട-ഢ", "ണ"), ("ത-ധ", "ന"), ("പ", "മ"))
    ),
    ("മ്(?![ക-ഹ])", "ം"),
)
_SCRIPTS: dict[Script, _Script] = {
    "latin": _Script("ISO"),
    "devanagari": _Script("Devanagari", (("ॐ", "ओं"),)),
    "tamil": _Script("Tamil", _TAMIL_AS_SUNG),
    "telugu": _Script("Telugu", (("ఙ్(?=[క-ఘ])|ఞ్(?=[చ-ఝ])|ణ్(?=[ట-ఢ])|న్(?=[త-ధ])|మ్(?=[ప-భ]|[^క-హ])", "ం"),)),
    "kannada": _Script("Kannada", (("ಙ್(?=[ಕ-ಘ])|ಞ್(?=[ಚ-ಝ])|ಣ್(?=[ಟ-ಢ])|ನ್(?=[ತ-ಧ])|ಮ್(?=[ಪ-ಭ]|[^ಕ-ಹ])", "ಂ"),)),
    "malayalam": _Script("Malayalam", _MALAYALAM_AS_WRITTEN),
}
# Brackets inside a word mark sandhi. Their letters are sung, and one syllable may span the bracket.
_SANDHI = re.compile(r"\((?<=[^\s(].)([^\s()]{1,6})\)|\(([^\s()]{1,6})\)(?=[^\W\d_])")
_PITCH = re.compile("[\u0300\u0301](?<![sS].)")  # on an s it makes ś


def transliterate(text: str, source: Scheme, target: Script) -> str:
    """Latin is written in ISO 15919."""
    return transliterate_all([text], source, target)[0]


def transliterate_all(
    texts: Sequence[str], source: Scheme, target: Script, *, in_tamil_spelling: bool = False
) -> list[str]:
    """Each text keeps its lines. They are converted as one, since a call costs as much as a page of text.

    `in_tamil_spelling` is for Tamil words: they are written as Tamil spells them, and not as they sound.
    """
    if not in_tamil_spelling:
        return transliterate_groups([Group(texts, source)], target)[0]
    texts = [re.sub("N(?=[kg])", "ṇ", text) for text in texts]  # there a retroflex n stays itself before k
    whole = _standard(_joined(texts), source)
    iso = whole if source.script == "latin" else converted(whole, _SCRIPTS[source.script].name, "ISO")
    return _parted(spelt_in_tamil(iso), texts)


def transliterate_groups(groups: Sequence[Group], target: Script) -> list[list[str]]:
    """Like `transliterate_all` for each group. Groups in the same source script share one call."""
    script, written = _SCRIPTS[target], dict[int, list[str]]()
    for source in {group.scheme.script for group in groups}:
        alike = {at: group for at, group in enumerate(groups) if group.scheme.script == source}
        standard = [_standard(_joined(texts), scheme) for texts, scheme in alike.values()]
        for at, whole in zip(alike, converted_all(standard, _SCRIPTS[source].name, script.name), strict=True):
            written[at] = _parted(rewrite(whole, script.rewrites), alike[at].texts)
    return [written[at] for at in range(len(groups))]


def _joined(texts: Sequence[str]) -> str:
    return "\n".join(["", *texts, ""])


def _parted(whole: str, texts: Sequence[str]) -> list[str]:
    lines = iter(unicodedata.normalize("NFC", whole).split("\n")[1:])
    return ["\n".join(islice(lines, text.count("\n") + 1)) for text in texts]


@lru_cache(32)  # most texts are wanted in several scripts
def _standard(text: str, source: Scheme) -> str:
    text = _SANDHI.sub(r"\1\2", usual_signs(unicodedata.normalize("NFC", text)))
    if source.script != "latin":
        return rewrite(text, source.rewrites)
    text = "\n".join(as_syllables(line) if is_solfa(line) else line for line in text.split("\n"))
    text = unicodedata.normalize("NFC", _PITCH.sub("", unicodedata.normalize("NFD", text)))
    return rewrite(text.lower() if source.name in ("iso", "iast") else text, source.rewrites)
