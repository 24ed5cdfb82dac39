"""The language of a lyric, which its script doesn't tell: romanised Telugu is Telugu."""

import re
from collections import Counter

from grantha_carnatic.scripts import romanised, sound

_NAMES = {
    "sa": "Sanskrit Samskritam Samskrtam Samskrutam Samskrit",
    "te": "Telugu Telegu",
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

# Words, and endings after a hyphen, that mark one language. Spelt as `romanised` spells them, with no
# vowel doubled.
_MARKS = {
    "sa": """mam pahi palaya namaste namami bhaje bhajeham bhajare bhajami cintaye cintayami bhavaye bhavayami
        vande mamava dehi tava mama satatam namostute namah namo raksa raksha aham tvam -oham -eham -asya
        -ayai -ayah -ayam -ami -itam -utam -ena -ite -ute -atmike -inim -aram -ah""",
    "te": """ninu nanu nannu ninnu niku naku nive nidu nadu leka ledu leda gada gani brova brovu brovave napai
        nito rara ani yani vani emi ela enta -amu -amuna -ulu -ulaku -amula -mulo -ucu -uchu -udu -udai
        -incu -inci -ince -inchi -impa -muga -amuto -uni -ayya -ulanu -anuku""",
    "ta": """un en unnai ennai undan endan enakku unakku enna illai endru enru nan arul vendum inda enum
        um -aiyum -aiye -kkum -idum -galai -gal -attil -attai -inil -udan -indu -ndru -anai -adai -ukku
        -kkul -vai -ttu -illai -arul""",
    "kn": """ninna nanna enage ninage nine beku beda illa vittala vitthala vithala purandara baro baramma
        -alli -avanu -annu -ige -galu -gala -olu -inda -uva -enu -ayitu""",
    "ml": "ente ninte njan -unnu -unna -ukil -ittu -enam -ule -unne -nnal -innu",
    "hi": "hai hain mein ki ke ko se aur nahin mero tum ham prabhu aj sab man nam ram mori more -ayo",
}
_WORDS = {mark: code for code, marks in _MARKS.items() for mark in marks.split() if mark[0] != "-"}
_ENDINGS = {mark[1:]: code for code, marks in _MARKS.items() for mark in marks.split() if mark[0] == "-"}
_ENGLISH = frozenset(
    [
        "the",
        "of",
        "and",
        "is",
        "are",
        "was",
        "you",
        "your",
        "who",
        "whom",
        "with",
        "this",
        "that",
        "by",
        "for",
        "from",
        "to",
        "in",
        "on",
        "at",
        "as",
        "it",
        "his",
        "her",
        "has",
        "have",
        "be",
        "been",
        "not",
        "which",
        "please",
        "here",
        "all",
        "one",
        "will",
        "can",
        "my",
        "our",
        "their",
        "these",
        "or",
        "an",
        "if",
    ]
)
_ALSO_SUNG = frozenset(["to", "in", "on", "at", "as", "it", "an", "or", "be", "her", "are", "his", "is"])
_PLAIN_WORD = re.compile("[a-z]+")
_UNSUNG = str.maketrans("", "", "()0123456789")


def language_named(name: str) -> str | None:
    """The ISO 639-1 code of a language, from its name."""
    return _CODES.get(sound(name))


def language_of(lyric: str) -> str | None:
    """Null unless the words and endings of one language clearly lead."""
    plain = romanised(lyric).translate(_UNSUNG).replace("aa", "a").replace("ee", "i").replace("oo", "u")
    votes = Counter(map(_language_marked, set(_PLAIN_WORD.findall(plain))))
    del votes[None]
    (leader, lead), (_, second) = [*votes.most_common(2), (None, 0), (None, 0)][:2]
    return leader if lead >= 2 and lead >= 1.5 * second else None


def is_english(text: str) -> bool:
    """Whether a line is English prose, as a meaning or a notice is, and not a romanised lyric."""
    words = _ENGLISH.intersection(text.lower().split())
    return len(words) >= 3 or (len(words) == 2 and not words <= _ALSO_SUNG)


def _language_marked(word: str) -> str | None:
    ending = _ENDINGS.get
    return (
        _WORDS.get(word) or ending(word[-5:]) or ending(word[-4:]) or ending(word[-3:]) or ending(word[-2:])
    )
