"""The ways of writing that can be read exactly, each with the rewrites that make it standard."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from grantha_contracts.record import Script

Rewrites = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Scheme:
    name: str
    title: str
    script: Script
    looseness: int = 0
    """0 if it leaves nothing to convention; more as it leaves more."""
    rewrites: Rewrites = field(default=(), hash=False)
    """To ISO 15919, or to the form of an Indic script that aksharamukha reads."""

    def in_sanskrit(self) -> "Scheme":
        """Sanskrit has no short e or o, so a romanisation that leaves one unmarked still means the long."""
        return replace(self, rewrites=(*self.rewrites, ("e", "ē"), ("o", "ō")))


def rewrite(text: str, rewrites: Rewrites) -> str:
    for old, new in _compiled(rewrites):
        text = text.replace(old, new) if isinstance(old, str) else old.sub(new, text)
    return text


@lru_cache(64)
def _compiled(rewrites: Rewrites) -> list[tuple[str | re.Pattern[str], str]]:
    """Plain letters need no pattern."""
    return [
        (old if re.escape(old) == old and "\\" not in new else re.compile(old), new) for old, new in rewrites
    ]


def _letters(table: str) -> Rewrites:
    return tuple((old, new) for old, _, new in (pair.rpartition("=") for pair in table.split()))


# A pattern that opens with its letter, and then looks behind, is several times quicker than the reverse.
_VOWEL = "aāiīuūeēoō"
_AVAGRAHA = (("['‘]", "’"),)
_IAST = (
    *_AVAGRAHA,
    (rf"ḷ(?<=[^\W{_VOWEL}ḷ].)(?=[^\W{_VOWEL}ḷ])", "l̥"),  # a vowel only between consonants, as in kḷpta
    *_letters("e=ē o=ō ṃ=ṁ ṛ=r̥ ṝ=r̥̄ ḹ=l̥̄"),
)
_HARVARD_KYOTO = (
    *_AVAGRAHA,
    ("H[nN](?=[kgcj])|N(?=[kgcj])|~(?:n|N(?=[kgcj]))", "J"),
    ("J(?=[kg])", "G"),
    *_letters("A=ā I=ī U=ū E=ē O=ō M=ṁ H=ḥ T=ṭ D=ḍ N=ṇ L=ḷ G=ṅ J=ñ zh=ḻ w=v"),
    *_letters("lRR=l̥̄ lR=l̥ RR=r̥̄"),
    (f"R(?=[{_VOWEL}])", "ṟ"),
    (rf"R|r(?<![{_VOWEL}r].)(?=[^\W{_VOWEL}r])", "r̥"),
    (f":(?<=[{_VOWEL}].)", "ḥ"),
    ("n(?=[kg])", "ṅ"),
    ("n(?:(?=[cj])|(?<=j.))|ṇ(?<=j.)", "ñ"),
)
_TAMIL = (
    *_letters("[1₁]=¹ [2₂]=² [3₃]=³ [4₄]=⁴"),
    ("ஸ([ா-்]?)¹", r"ஶ\1"),
    ("ஸ்ரீ", "ஶ்ரீ"),
    ("([ரல][ுூ])²", r"\1ʼ"),
    ("ன", "ந"),
    (":", "꞉"),
)

SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("iso", "ISO 15919", "latin", 0, (*_AVAGRAHA, ("ṃ", "ṁ"))),
        Scheme("iast", "IAST", "latin", 0, _IAST),
        Scheme("hk", "Harvard-Kyoto (S for ś)", "latin", 1, (*_letters("sh=ṣ S=ś"), *_HARVARD_KYOTO)),
        Scheme(
            "hk-sh",
            "Harvard-Kyoto (sh for ś)",
            "latin",
            2,
            (*_letters("ksh=kṣ sh(?=[TN])=ṣ sh=ś Sh?=ṣ"), *_HARVARD_KYOTO),
        ),
        Scheme("devanagari", "Devanagari", "devanagari"),
        Scheme("tamil", "Tamil with pronunciation digits", "tamil", 1, _TAMIL),
        Scheme("telugu", "Telugu", "telugu"),
        Scheme("kannada", "Kannada", "kannada"),
        Scheme("malayalam", "Malayalam", "malayalam"),
    )
}


DOUBLED_VOWELS = Scheme(
    "doubled",
    "a casual spelling",
    "latin",
    3,
    (
        *((rf"{letter}(?<!\w.)", letter.lower()) for letter in "BCGHJKMPSVWY"),
        *((f"{letter}(?<!..)", letter.lower()) for letter in "DLNRT"),
        *_letters("[Aa]a=A [Ee]e=I ii=I [Oo]o=U uu=U ae=E oa=O ow=au ei(?![aeiou])=ey ksh=kṣ shh=ṣ sh=ś S=ṣ"),
        *_HARVARD_KYOTO,
    ),
)
"""`kaNNaa`, `thirumaalE`. It shows enough for Tamil's spelling, which has no aspirates, and for no other."""
