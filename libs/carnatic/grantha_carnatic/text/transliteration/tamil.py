"""Tamil words in Tamil's own spelling, from their sound.

One letter stands for a stop however it is voiced, and its place in the word tells ந from ன. Where the
romanisation doesn't tell ர from ற, a list of common stems decides, and any other word gets ர.
"""

import re

from grantha_carnatic.text.transliteration.schemes import rewrite

_VOWELS = dict(zip("a ā i ī u ū e ē ai o ō au".split(), "அஆஇஈஉஊஎஏஐஒஓஔ", strict=True))
_SIGNS = dict(zip(_VOWELS, ["", *"ாிீுூெேைொோௌ"], strict=True))
_CONSONANTS = dict(zip("kṅcñṭṇtnpmyrlvḻḷṟṉjṣsh", "கஙசஞடணதநபமயரலவழளறனஜஷஸஹ", strict=True))
_V = "aāiīuūeēoō"
_WITH_HARD_R = """
    aṟiv aṟiy aṟint aṟam aṟiya iṟai iṟaivan uṟav uṟaṅk uṟai kuṟai kuṟi maṟai maṟant maṟav maṟakk maṟup
    niṟai niṟam piṟav piṟant piṟapp piṟar piṟai poṟu peṟu peṟa veṟu vēṟu veṟi tiṟam tiṟant tiṟan tuṟai
    tuṟant ciṟu ciṟant ciṟapp ciṟit kūṟu kūṟi kūṟa māṟu māṟi māṟā āṟu ēṟu ēṟi nīṟu nūṟu muṟai
    paṟant paṟav puṟam naṟu kaṟai cōṟ tēṟ vīṟ kuṟa neṟi""".split()
_AS_SPELT = (
    (r"-(?<=\w.)(?=\w)|’", ""),
    ("h(?<=[kgcjṭḍtdpb].)", ""),
    (r"ś(?<!\w.)rī", "srī"),
    ("kṣ", "KṢ"),
    ("ṭ[śṣ]", "ṭc"),
    ("r̥̄?", "iru"),
    (rf"(?:nd|ṇḍ|n|ṇ)[rṟ](?=[{_V}])", "ṉṟ"),
    (rf"(?:ṭṭ?|rr|ṟṟ|tt?(?=ṟ))[rṟ]?(?<=[rṟ])(?=[{_V}])", "ṟṟ"),
    ("[ṁn](?=[kg])", "ṅ"),
    (rf"([tp])(?<=r.)(?=[{_V}])", r"\1\1"),
    ("aiyy", "aiy"),
    ("[ṁnñ][cjśs]", "ñc"),
    ("jñ", "ñ"),
    ("ṁ(?=[td])", "n"),
    ("ṁ(?=[ṭḍ])", "ṇ"),
    ("ṁ", "m"),
    ("ḥ", ""),
    ("ś", "c"),
    (rf"s(?=[{_V}])(?<!ss)", "c"),
    *zip("gḍdb", "kṭtp", strict=True),
    ("KṢ", "kṣ"),
    (rf"([kpt])(?<!\w.)r(?=[{_V}])", r"\1ir"),
    (rf"tr(?<=[{_V}]..)(?=[{_V}])", "ttir"),
    (rf"([kpt])(?<!\w.)y(?=[{_V}])", r"\1iy"),
    (r"n(?<=\w.)(?!t)", "ṉ"),
    ("r(?<=[aā].)(?=k[ui]|p[au])", "ṟ"),
    (r"r(?=[aāēōī])(?<=\w{2}kir)", "ṟ"),
)
_STEMS = re.compile(
    r"\b(?:" + "|".join(stem.replace("ṟ", "r").replace("n", "[nṉ]") for stem in _WITH_HARD_R) + ")"
)
_WRITTEN = {
    **_VOWELS,
    **{consonant: f"{letter}்" for consonant, letter in _CONSONANTS.items()},
    **{c + vowel: letter + sign for c, letter in _CONSONANTS.items() for vowel, sign in _SIGNS.items()},
}
_SYLLABLE = re.compile(f"[{''.join(_CONSONANTS)}]?(?:a[iu]|[{_V}])|.", re.DOTALL)


def spelt_in_tamil(iso: str) -> str:
    spelt = _STEMS.sub(lambda stem: stem[0].replace("r", "ṟ", 1), rewrite(iso, _AS_SPELT))
    syllables = _SYLLABLE.findall(spelt)
    return "".join(map(_WRITTEN.get, syllables, syllables))
