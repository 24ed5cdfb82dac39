"""What the letters of one lyric mean: its scheme, and the typist's own ways."""

import re
from typing import NamedTuple, Self

from grantha_carnatic.text.scripts import script_of
from grantha_carnatic.text.transliteration import SCHEMES, InexactSpelling, detect_scheme
from grantha_carnatic.text.transliteration.detect import has_idle_h, sh_is_palatal

CASUAL, PLAIN_TAMIL = "casual", "plain tamil"
ACCENTED = ("iso", "iast")
WITH_SHORT_E = ("te", "kn", "ta", "ml")
_TYPED = (CASUAL, "hk", "hk-sh")
_TITLES = {CASUAL: "a casual spelling", PLAIN_TAMIL: "Tamil"}
_IDLE_CAPITAL = re.compile(r"(?<!\w)(?:[BCHJKMPVWY]|R[aeiou]|Shr|[AEO][aeo])")
_IDLE_SMALL = re.compile(r"(?<!\w)[bchjkmpvwyr]")
_FIRST_S = re.compile(r"\bS")
_SHORT_E = re.compile("[ऎऒॆॊ]")


class Conventions(NamedTuple):
    scheme: str
    language: str | None
    sh_is_palatal: bool = True
    idle_h: str = ""
    """The stops after which an h shows no aspiration."""
    capitalises: bool = False
    """Whether a word's first capital is only a capital."""
    has_one_e: bool = False
    """Whether it writes short e and o like the long ones, as IAST does."""

    @classmethod
    def of(cls, lyric: str, language: str | None) -> Self:
        try:
            scheme = detect_scheme(lyric).name
        except InexactSpelling:
            script = script_of(lyric) or "latin"
            scheme = {"latin": CASUAL, "tamil": PLAIN_TAMIL}.get(script, script)
        if scheme == PLAIN_TAMIL:
            return cls(scheme, language or "ta")
        if scheme not in _TYPED:
            has_one_e = scheme == "iast" or (scheme == "devanagari" and not _SHORT_E.search(lyric))
            return cls(scheme, language, idle_h="c" * has_idle_h(lyric, "c"), has_one_e=has_one_e)
        idle_h = "".join(stop for stop in "ct" if has_idle_h(lyric, stop))
        idle_h += "d" * (language == "ta" and lyric.count("dh") > max(2, lyric.count("d") / 3))
        capitalises = len(_IDLE_CAPITAL.findall(lyric)) > max(1, len(_IDLE_SMALL.findall(lyric)) / 12)
        palatal = "S" not in (_FIRST_S.sub("s", lyric) if capitalises else lyric) or sh_is_palatal(lyric)
        return cls(scheme, language, palatal, idle_h, capitalises)

    @property
    def title(self) -> str:
        return _TITLES.get(self.scheme) or SCHEMES[self.scheme].title

    @property
    def is_exact(self) -> bool:
        """Whether a slip is too rare for the model to look for one."""
        return self.language == "ta" if self.scheme == PLAIN_TAMIL else self.scheme not in _TYPED

    @property
    def is_loose(self) -> bool:
        """Whether it doesn't try to show every sound."""
        return self.scheme in (CASUAL, PLAIN_TAMIL) and not self.is_exact

    @property
    def hides_short_e(self) -> bool:
        return self.has_one_e and self.language in WITH_SHORT_E

    @property
    def is_an_edition(self) -> bool:
        """Sanskrit in IAST or Devanagari, whose editor has chosen each nasal, hiatus and avagraha."""
        return self.has_one_e and self.language in ("sa", None)
