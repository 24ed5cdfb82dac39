"""What a source says beside a tala's name: its jati, its kalai and its nadai."""

import re
from functools import lru_cache
from typing import NamedTuple

from grantha_carnatic.music.labels import WORD
from grantha_carnatic.music.talas import KALAIS, NADAIS, has_unnamed_jati
from grantha_carnatic.text.scripts import sound

# All of these match sounds, so that one pattern serves every script.
_JATIS = {
    "tisra": "tr?i[sc]i?ra",
    "chaturasra": "[cs]atu(?:ra)?[sc]i?ra",
    "khanda": "kanta",
    "misra": "mi[sc]i?ra",
    "sankirna": "[sc]ankira?na",
}
_JATI = "(?:" + "|".join(f"(?P<{jati}>{heard})" for jati, heard in _JATIS.items()) + ")(?:mu?)?"
_NADAI = "(?:kati|nat[ae]i?)"
_COUNTS = {
    **dict.fromkeys(map(sound, "one single oru".split()), 1),
    **dict.fromkeys(map(sound, "two double rendu randu irandu irendu erandu erendu".split()), 2),
    **{str(kalai): kalai for kalai in KALAIS},
}
_COUNT = f"(?P<count>{'|'.join(_COUNTS)})"
_KALAI_STATED = (re.compile(rf"\b{_COUNT} ?kal(?:ai?|ei?)s?\b"), re.compile(rf"\bkalai {_COUNT}\b"))
_NADAI_STATED = (
    re.compile(rf"\b{_JATI} ?{_NADAI}\b"),
    re.compile(rf"\b{_NADAI} {_JATI}\b"),
    # Adi has only one jati, so any other that is named with it is its nadai.
    re.compile(rf"\b(?![cs]atu){_JATI} ati\b"),
    re.compile(rf"\bati (?:talam? )?(?![cs]atu){_JATI}$"),
)
_JATI_NAMED = re.compile(rf"{_JATI}(?!(?:mu?)? ?{_NADAI})")
_JATI_ALONE = re.compile(rf"{_JATI}(?: ?(?:cati|laku))?")
_WORD_OR_NUMBER = re.compile(rf"\d+|{WORD.pattern}")


class Pace(NamedTuple):
    kalai: int | None = None
    nadai: int | None = None
    """The units in a beat: 3 for tisra."""

    def filled_from(self, other: "Pace") -> "Pace":
        return Pace(self.kalai or other.kalai, self.nadai or other.nadai)


def pace_in(text: str) -> Pace:
    """The kalai and nadai that a text states, as in `Adi (2 kalai, tisra gati)` or `Tisra Adi`."""
    heard = _heard(text)
    kalai = next(filter(None, (each.search(heard) for each in _KALAI_STATED)), None)
    nadai = next(filter(None, (each.search(heard) for each in _NADAI_STATED)), None)
    return Pace(_COUNTS[kalai["count"]] if kalai else None, NADAIS[nadai.lastgroup or ""] if nadai else None)


@lru_cache(maxsize=1024)
def jati_alone(text: str) -> str | None:
    """The jati, if the text names one and nothing else: `Tisram`, `khanda jati`."""
    found = _JATI_ALONE.fullmatch(_heard(text))
    return found.lastgroup if found else None


def with_jati(name: str, printed: str) -> str:
    """A tala's usual name, with the jati that it leaves unsaid if `printed` says it: `Misra Jhampa`."""
    jati = _JATI_NAMED.search(_heard(printed))
    return f"{jati.lastgroup} {name}".title() if jati and has_unnamed_jati(name, jati.lastgroup) else name


def with_pace(name: str, pace: Pace) -> str:
    """As the canon writes it: `Adi (2 kalai, tisra nadai)`."""
    said = [f"{pace.kalai} kalai"] if pace.kalai else []
    said += [f"{jati} nadai" for jati, units in NADAIS.items() if units == pace.nadai]
    return f"{name} ({', '.join(said)})" if said else name


def _heard(text: str) -> str:
    words = _WORD_OR_NUMBER.findall(text)
    return " ".join(str(int(word[:4])) if word.isdecimal() else sound(word) for word in words)
