"""What a line's own words show of its role."""

import re
from collections.abc import Iterator
from functools import lru_cache

from grantha_carnatic.music.closing_labels import closing_label
from grantha_carnatic.music.forms import form_named
from grantha_carnatic.music.labels import Heading, heading_of, short_heading_of
from grantha_carnatic.text.english import english_share, is_english
from grantha_carnatic.text.legibility import is_font_code
from grantha_carnatic.text.scripts import romanised, script_of, sound
from grantha_extractor.headers.statements import composer_in, told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.sections.outline import DIRECTION, aside_named
from grantha_extractor.text.ragamalika import is_reversal
from grantha_extractor.text.swaras import is_notation_row

_SERIAL = re.compile(
    r"(?P<word>[^\s\d.:#‐–-]{2,14})\.?(?: (?:no|number|எண்)\.?)?[\s.:#‐–-]*\d{1,4}\b[\s.:)‐–-]*", re.I
)
_SONG_WORDS = re.compile(
    r"son[kc]|no|patal|patu?|pata|atu|(?:san)?kirtan(?:a|ai|e|am)|kr[iu]?ti|pacan[ae]?|ymn|kitam?|tirupukal"
)
_NOTICE = re.compile(
    r"https?://|www\.|\.html?\b|@(?<=\w@)\w|©|\\[a-z]{3}"
    r"|\b(?:copyright|(?:updated|posted|contributed) (?:on|by|in)|(?:19|20)\d\d)\b|\d{5}"
)
_OPENS_A_NOTICE = re.compile(
    r"[a-z][a-z ]+ = |[#%]+[a-z]"
    r"|\[(?:intro|outro|bridge|music|instrumental|interlude)[^\]]*\]$|\W*इति .*(?:सम्पूर्ण|संपूर्ण|समाप्त)"
    r"|by |(?:sung|rendered|performed|typed|sent) (?:by|from) |(?:பாடியவர்|ಗಾಯನ|ಗಾಯಕರು|గానం|गायक) ?[:-]"
    r"|(?:tags?|labels?|categor(?:y|ies)|share(?: this)?|source|audio|video|singers?|film|courtesy) ?:"
)
"""Both are for text in lower case."""
_OTHER_LABEL = re.compile(
    r"(?:[^\s:=|(]+ ){0,3}[^\s:=|(]+(?: ?= |:- ?| ?: (?![|।॥(])| :|:$|:(?=[A-Z]))|(?:[A-Z]\. ?){2}"
)
_BARRED = re.compile(r"(?:[|।॥/❘‖]|\s\([^()\d]{1,24}\))[\s.]*$")
_BRACKETED = re.compile(r"[(\[{][^)\]}]*[)\]}]|(?:\|\||॥|।।) ?[^\s|।॥]+(?: [^\s|।॥]+){0,2} ?(?:\|\||॥|।।)")
_SENTENCES = re.compile(r"[^\s.]{3}[.?] [^\s.]|[^\s.]{3}\.$")
_WRITTEN = re.compile(
    r"\b(?:mattu|mariyu|marrum|enpatu|akum|ennal|haim?)\b"
    r"|(?:tta[dnr]e|iddare|agide|unnaru|taru|tundi|kira(?:r|tu)|kinranar|ullatu|unnu|kkunnat|anu)(?=[.,।])"
)
"""The conjunctions and sentence endings of modern prose in the five scripts, as `romanised` spells them."""
_SPEAKS_OF_SECTION = re.compile(r"anupallavi|[ (]pallaviy|\d\S{0,20} ch?aranam")
_SET_OFF = re.compile(r"\s[(\[‐–—|-]")
_LEADERS = re.compile(r"(?:\. ?){4}\s*\d+$")
_RHYTHM = re.compile("(?:m?[tny]{1,2}a){5,}[tnm]?")
_HALF_OF_A_VARNAM = re.compile("(?:purv|utar)ankam?")
_ANGAS = re.compile(r"(?:(?:I[3-9]?|[OU0]) ?){2,}")
_NOT_VERSE = re.compile(r"\d\d|[:=&<>{}@#]|,\S.*,\S")
_INITIALS = re.compile(r"[A-Z]\.")
_LONGEST_TITLE, _LONGEST_VERSE = 90, 150


def serial_in(text: str) -> re.Match[str] | None:
    """Matches a song's number, such as `Song 12`, `பாடல் - 69` or `Kriti No. 5:`. A title may follow it."""
    found = _SERIAL.match(text)
    return (
        found
        if found and (_SONG_WORDS.fullmatch(sound(found["word"])) or form_named(found["word"]))
        else None
    )


@lru_cache(maxsize=1024)
def label_of(text: str) -> Heading | None:
    return heading_of(text) or short_heading_of(text)


@lru_cache(maxsize=4096)
def signs_in(text: str) -> frozenset[str]:
    if not script_of(text):
        return frozenset({sign.WORDLESS, sign.NUMBER} if short_heading_of(text) else {sign.WORDLESS})
    if len(text) < 60 and serial_in(text):
        return frozenset({sign.SERIAL})
    if labelled := _label(text):
        return frozenset({labelled})
    return frozenset(_wording(text)) | ({sign.LONG} if len(text) > _LONGEST_TITLE else set())


def _label(text: str) -> str | None:
    """The sign of a line whose label says what it is."""
    if aside := aside_named(text):
        return sign.CAPTION if aside == "lyric" else sign.ASIDE
    heading = heading_of(text)
    if (
        heading
        and heading.bracketed
        and "SWARA" in heading.kind
        and heading.rest
        and not is_notation_row(heading.rest)
    ):
        return DIRECTION  # `(ciTTa svaram) is given with the notation`
    if (
        heading
        and heading.style in ("full", "bare")
        and not (len(heading.rest) > 100 and is_english(heading.rest))
    ):
        return sign.PALLAVI if heading.kind == "PALLAVI" else sign.SECTION
    told = told_in(text)
    if told.values and told.sureness == "labelled" and not is_english(told.lead):
        return sign.TITLE_AND_FIELD if told.lead else sign.FIELD
    return sign.SWARAS if is_notation_row(text) else None


def _wording(text: str) -> Iterator[str]:
    label = label_of(text)
    if label and label.style != "number" and not _INITIALS.match(label.rest) and not is_english(text):
        if label.kind == "PALLAVI":
            yield sign.MAYBE_PALLAVI
        elif label.style == "doubtful" or (label.style == "letter" and (label.number or not label.rest)):
            yield sign.SECTION
        text = label.rest or text
    elif label and label.style == "number" and ":" in text[:4]:
        text = label.rest or text
    if named := _names(text):
        yield named
    if (closing := closing_label(text)) and closing.style == "full":
        yield sign.CLOSING_LABEL
    elif _BARRED.search(text) and "=" not in text:
        yield sign.BARRED
    faults = set(_unlike_verse(closing.rest if closing and closing.style == "full" else text))
    yield from faults
    if (
        not faults
        and not _NOT_VERSE.search((closing.rest if closing else text)[3:])
        and len(text) > max(4, 2.6 * text.count(" "))
    ):
        yield sign.VERSE


def _names(text: str) -> str | None:
    lead, values, sureness = told_in(text)
    if not values:
        return sign.MENTION if len(text) < 70 and composer_in(text) else None
    if sureness == "weak":
        return sign.WEAK_FIELD
    is_sure = len(values) > 1 or sureness != "bare" or " by " in f" {text.lower()}" or ":" in text
    if not lead or is_reversal(lead):
        return sign.KNOWN_NAME if is_sure else sign.BARE_NAME
    is_after_title = sureness == "known" and bool(_SET_OFF.search(text)) and " - " not in lead
    return (
        sign.TITLE_AND_FIELD if (len(values) > 1 or is_after_title) and not is_english(lead) else sign.MENTION
    )


def _unlike_verse(text: str) -> Iterator[str]:
    if script_of(text) == "latin":
        share = english_share(text)
        if is_english(text) or share > 0.6:
            yield sign.ENGLISH
        elif is_font_code(text):
            yield sign.FONT_CODE
        elif share >= 0.3:
            yield sign.SOME_ENGLISH
    if _OPENS_A_NOTICE.match(lower := text.lower()) or _NOTICE.search(lower):
        yield sign.NOTICE
    elif _OTHER_LABEL.match(text):
        yield sign.OTHER_LABEL
    if _SPEAKS_OF_SECTION.search(romanised(text)):
        yield DIRECTION
    if (_RHYTHM if " " in text else _HALF_OF_A_VARNAM).fullmatch(sound(text)) or _ANGAS.fullmatch(text):
        yield sign.RHYTHM
    if _LEADERS.search(text):
        yield sign.LISTED
    if _BRACKETED.fullmatch(text):
        yield sign.BRACKETED
    if len(text) > 60 and not any(bar in text for bar in "|॥"):
        sentences = len(_SENTENCES.findall(text))
        sentences += 0 if text.isascii() else len(_WRITTEN.findall(romanised(text)))
        if sentences > 1 or (len(text) > _LONGEST_VERSE and sentences) or len(text) > 3 * _LONGEST_VERSE:
            yield sign.PROSE
