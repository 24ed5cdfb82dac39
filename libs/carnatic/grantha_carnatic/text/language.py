"""The language of a lyric, which its script doesn't tell: romanised Telugu is Telugu."""

import re
from collections import Counter
from itertools import islice

from grantha_carnatic.text.scripts import romanised, sound

_NAMES = {
    "sa": "Sanskrit Samskritam Samskrtam Samskrutam Samskrit",
    "te": "Telugu Telegu Tenugu",
    "ta": "Tamil Tamizh",
    "kn": "Kannada",
    "ml": "Malayalam",
    "hi": "Hindi Hindustani Braj Vraj",
    "mr": "Marathi",
    "bn": "Bengali",
    "gu": "Gujarati",
    "en": "English",
}
_CODES = {sound(name): code for code, names in _NAMES.items() for name in names.split()}

# Words, and endings after a hyphen, that mark one spoken language. Spelt as `romanised` spells them,
# with no vowel doubled.
_MARKS = {
    "te": """ninu nanu nannu ninnu niku naku nive nivu nidu nadu leka ledu leda gada gani brova brovu brovave
        brocu napai nito rara ani yani vani emi ela enta inta nammiti -amu -amuna -ulu -ulaku -amula -mulo
        -ucu -uchu -udu -udai -incu -inci -ince -inchi -impa -muga -amuto -muto -ulanu -anuku -aina -ucunu""",
    "ta": """un en unnai ennai undan endan enakku unakku enna illai endru enru nan arul vendum inda enum
        um unadu enadu enai unai -yum -vum -lum -rum -dum -kum -aiye -galai -gal -attil -attai -inil -udan
        -ndru -anai -adai -ukku -kkul -vai -ttu -llai -arul -ndu -nden -mal""",
    "kn": """ninna nanna enage ninage nine beku beda illa vittala vitthala vithala baro baramma
        -alli -avanu -annu -ige -ege -galu -olu -yinda -dinda -linda -uva -isuva -ayitu -enna -isau""",
    "ml": "ente ninte njan -unnu -ukil -unnen -nnal",
    "hi": "hai hain mein ki ke ko se aur nahin mero tum aj sab mori more ram gav",
}
# Every language here borrows Sanskrit's words, so they tell only where no other leaves a mark.
_SANSKRIT = re.compile(
    r"mam\b|mamava|namas|pahi|pala[yk]|bhaj[ae]|'ham|[eo]ham\b|ami\b|aya\b|asya\b|yai\b|ena\b|[ai]h\b"
    r"|[iu]t[ae]m?\b|ini\b|[aiu]m\b"
)
_WORDS = {mark: code for code, marks in _MARKS.items() for mark in marks.split() if mark[0] != "-"}
_ENDINGS = {mark[1:]: code for code, marks in _MARKS.items() for mark in marks.split() if mark[0] == "-"}
_TAILS = frozenset(mark[-2:] for mark in (*_WORDS, *_ENDINGS))
_PLAIN_WORD = re.compile("[a-z]+")
_PRONUNCIATION = re.compile("[1-4¹²³⁴]")


def language_named(name: str) -> str | None:
    """The ISO 639-1 code of a language, from its name or from that code."""
    return name if name in _NAMES else _CODES.get(sound(name))


def name_of_language(code: str) -> str:
    return _NAMES.get(code, code).split()[0]


def language_of(lyric: str) -> str | None:
    """The code of the lyric's language, or None unless one language's words and endings clearly lead."""
    plain = romanised(lyric).replace("(", "").replace(")", "")
    plain = plain.replace("aa", "a").replace("ee", "i").replace("oo", "u")
    words = {*_PLAIN_WORD.findall(_PRONUNCIATION.sub("", plain))}
    marked = Counter([code for word in words if word[-2:] in _TAILS and (code := _language_marked(word))])
    (leader, lead), (_, second) = [*marked.most_common(2), (None, 0), (None, 0)][:2]
    if lead >= max(2, 1.5 * second, len(words) / 25):
        return leader
    return "sa" if next(islice(_SANSKRIT.finditer(plain), 1 + 5 * marked.total(), None), None) else None


def _language_marked(word: str) -> str | None:
    ending = _ENDINGS.get
    return (
        _WORDS.get(word) or ending(word[-5:]) or ending(word[-4:]) or ending(word[-3:]) or ending(word[-2:])
    )
