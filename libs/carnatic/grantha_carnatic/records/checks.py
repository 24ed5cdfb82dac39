"""What a machine can tell is wrong with a record, before anyone reads it."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from statistics import median

from rapidfuzz import fuzz

from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.names.facts import composer_facts
from grantha_carnatic.text.english import english_share, is_english
from grantha_carnatic.text.keys import loosen, match_key, without_cues
from grantha_carnatic.text.legibility import malformed_words
from grantha_carnatic.text.mentions import stem_of
from grantha_carnatic.text.solfa import is_solfa
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.proposal import Flaw

# Each branch opens with its rarest sign and then looks behind, which is several times quicker to search for.
_NOTATION = re.compile(r", ?[,;]|; ?[,;]|\|(?<=\w .) (?=\w)")
_ADDRESS = re.compile(r":(?:(?<=http:)|(?<=https:))|www\.|@(?<=\S.)\S+\.\w|©|</?[a-z]+>|&[a-z]+;")
_FIELD = re.compile(
    r"^\W*(?:r[aā]+gam?|t[aā]+[lḷ]am?|composer|language|meaning|notation|s[aā]+h?ith?yam?)\s*:", re.I
)
_STRAY_SIGN = re.compile(r"[0-9?*=_@#$%](?:(?<=\D)\w|(?<=[^\W\d]\d)\d*[^\W\d])")
_UNSAYABLE = re.compile("[b-df-gj-kp-tvwxz]" * 6)
_FEWEST_SOUNDS, _MOST_SOUNDS, _TIMES_THE_OTHERS = 10, 1200, 8
_OPENS_WITH = 70
_LEAST_MARKS = 2


def flaws_of(composition: Composition, signatures: Mapping[str, tuple[str, ...]] = {}) -> list[Flaw]:
    """Checks the lyrics that would be published. A check reports only its first failure in each lyric.

    `signatures` has, by composer, those that curators have stated in place of the tables'.
    """
    texts = _sung(composition)
    found = [flaw for variant in texts for flaw in _in_lines(composition, variant)]
    for base in texts[:1]:
        found += [*_lengths(composition, base), *_title(composition, base)]
    found += signature_flaws(composition, signatures)
    return list({(flaw.check, flaw.script, flaw.witness_id): flaw for flaw in reversed(found)}.values())[::-1]


def signature_flaws(composition: Composition, stated: Mapping[str, tuple[str, ...]] = {}) -> list[Flaw]:
    return [flaw for base in _sung(composition)[:1] for flaw in _signature(composition, base, stated)]


def described(flaw: Flaw) -> str:
    place = [f"section {flaw.section_order}"] * bool(flaw.section_order) + [f"line {flaw.line}"] * bool(
        flaw.line
    )
    where = f"{', '.join(place)} of the {(flaw.script or '').title()} text " if place else ""
    return f"{where}{flaw.message}" + (f": “{flaw.text[:60]}”" if flaw.text else "")


def _sung(composition: Composition) -> list[AttestedVariant]:
    return [each for each in composition.lyric_variants if each.fits and each.sections and not each.generated]


def _flaw(check: str, message: str, variant: AttestedVariant, order: int, **more: object) -> Flaw:
    where = {"section_order": order, "script": variant.script, "witness_id": variant.attribution.witness_id}
    return Flaw.model_validate({"check": check, "message": message} | where | more)


def _in_lines(composition: Composition, variant: AttestedVariant) -> Iterator[Flaw]:
    worded = {section.order for section in composition.sections if "SWARA" not in section.type}
    for section in variant.sections:
        for number, line in enumerate(section.text.split("\n"), 1):
            if fault := _fault_of(line, section.section_order in worded):
                yield _flaw(*fault, variant, section.section_order, line=number, text=line)


def _fault_of(line: str, is_worded: bool) -> tuple[str, str] | None:
    if _ADDRESS.search(line):
        return "address", "has an address or markup"
    if (":" in line and _FIELD.match(line)) or _is_label(line):
        return "label", "is a label"
    if is_english(line) or (line.isascii() and len(line.split()) > 1 and english_share(line) > 0.6):
        return "english", "is English"
    if is_worded and (is_solfa(line) or len(_NOTATION.findall(line)) >= _LEAST_MARKS):
        return "notation", "has marks of notation"
    if malformed_words(line) or (is_worded and line.isascii() and _is_unsayable(line)):
        return "syllable", "has a malformed syllable"
    return None


def _is_unsayable(line: str) -> bool:
    return bool(_STRAY_SIGN.search(line) or _UNSAYABLE.search(line))


def _is_label(line: str) -> bool:
    heading = heading_of(line) if 5 < len(line) < 30 else None
    return bool(heading and heading.kind and not heading.rest)


def _lengths(composition: Composition, base: AttestedVariant) -> Iterator[Flaw]:
    sizes = {each.section_order: len(match_key(without_cues(each.text))) for each in base.sections}
    charanams = [sizes.get(each.order, 0) for each in composition.sections if each.type == "CHARANAM"]
    for section in composition.sections:
        size = sizes.get(section.order, 0)
        is_outsized = (
            section.type == "CHARANAM" and len(charanams) > 2 and size > _TIMES_THE_OTHERS * median(charanams)
        )
        if size < _FEWEST_SOUNDS and "SWARA" not in section.type:
            yield _flaw("length", "is far too short", base, section.order)
        elif is_outsized or size > _MOST_SOUNDS:
            yield _flaw("length", "is far too long", base, section.order)


def _title(composition: Composition, base: AttestedVariant) -> Iterator[Flaw]:
    """A song is known by the first words of its pallavi, or now and then of another section."""
    title = _heard(re.sub(r"\(.*\)", "", composition.title or ""))[:14]
    openings = (_heard(each.text[:120])[: len(title) + 12] for each in base.sections)
    if all(fuzz.partial_ratio(title, opening) < _OPENS_WITH for opening in openings):
        first = base.sections[0]
        yield _flaw(
            "title", "doesn't open with the title", base, first.section_order, text=first.text.split("\n")[0]
        )


def _signature(
    composition: Composition, base: AttestedVariant, stated: Mapping[str, tuple[str, ...]]
) -> Iterator[Flaw]:
    """A signature may just be a god's name, so another's is a flaw only if the composer's is missing."""
    if not (own := _marks(_signatures_of(composition.composer_id or "", stated))):
        return
    whole = _heard(" ".join(each.text for each in base.sections))
    if any(mark in whole for mark in own) or any(fuzz.partial_ratio(mark, whole) > 80 for mark in own):
        return
    last = base.sections[-1]
    ending = _heard(last.text)
    for composer_id in _UNMISTAKABLE:
        theirs = _signatures_of(composer_id, stated)
        if any(mark in ending for mark in _marks(theirs)):
            yield _flaw(
                "signature",
                f"is signed {theirs[0]}, which is not {composition.composer}'s signature",
                base,
                last.section_order,
            )


_UNMISTAKABLE = (
    "tyagaraja",
    "muthuswami-dikshitar",
    "syama-sastri",
    "purandara-dasa",
    "vijaya-dasa",
    "muthiah-bhagavatar",
    "koteeswara-iyer",
    "kshetrayya",
    "narayana-tirtha",
)
"""The composers whose signatures are hardly ever sung by others as a god's name."""


def _heard(text: str) -> str:
    return loosen(match_key(text))


def _signatures_of(composer_id: str, stated: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    packaged = composer_facts().get(composer_id)
    return stated.get(composer_id, packaged.signatures if packaged else ())


@lru_cache(256)
def _marks(signatures: tuple[str, ...]) -> list[str]:
    return [loosen(stem_of(each)) for each in signatures]
