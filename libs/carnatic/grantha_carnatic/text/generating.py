"""The lyric in each of the six scripts that no witness gives, from the most exact witness that fits."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args

from grantha_carnatic.text.transliteration import InexactSpelling, Scheme, detect_scheme, transliterate_all
from grantha_carnatic.text.transliteration.convert import Group, transliterate_groups
from grantha_carnatic.text.transliteration.schemes import DOUBLED_VOWELS
from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.record import Script

_LONG_VOWEL = re.compile("aa|ee|oo|ii|uu|[a-z][AIUEO]")
_SCRIPTS: tuple[Script, ...] = get_args(Script)
_MACHINE_READ = ("OCR", "MODEL")


class Generated(NamedTuple):
    variants: tuple[AttestedVariant, ...] = ()
    notes: tuple[str, ...] = ()
    """Why a missing script was not generated."""


class _Original(NamedTuple):
    variant: AttestedVariant
    scheme: Scheme


class _Conversion(NamedTuple):
    scheme: Scheme
    scripts: tuple[Script, ...]
    is_tamil: bool


_Originals = dict[str, AttestedVariant]


def generate_scripts(compositions: Mapping[str, Composition]) -> dict[str, Generated]:
    """Takes many krithis at once, so that those which need the same are converted as one text."""
    notes: dict[str, list[str]] = {}
    wanted: dict[_Conversion, _Originals] = defaultdict(dict)
    for key, composition in compositions.items():
        missing = _missing(composition)
        original, notes[key] = _most_exact(composition) if missing else (None, [])
        if not original and "tamil" in missing and (original := _casual_tamil(composition)):
            missing = ["tamil"]
        if original:
            is_tamil = original.variant.language == "ta"
            wanted[_Conversion(original.scheme, tuple(missing), is_tamil)][key] = original.variant
    variants = defaultdict(list)
    for script in _SCRIPTS:
        for key, variant in _written_in(script, wanted):
            variants[key].append(variant)
    return {key: Generated(tuple(variants[key]), tuple(notes[key])) for key in compositions}


def regenerated(composition: Composition) -> tuple[AttestedVariant, ...]:
    return generate_scripts({"": composition})[""].variants


def fingerprint(composition: Composition) -> str:
    """A hash of everything that the generated scripts depend on."""
    texts = composition.model_dump_json(include={"sections", "lyric_variants"}, exclude_defaults=True)
    return hashlib.sha256(texts.encode()).hexdigest()[:16]


def _missing(composition: Composition) -> list[Script]:
    """A script counts as given only if some witness has all of the voted sections in it."""
    orders = {section.order for section in composition.sections}
    given = {
        variant.script
        for variant in composition.lyric_variants
        if not variant.generated and orders <= {section.section_order for section in variant.sections}
    }
    return [script for script in _SCRIPTS if script not in given]


def _most_exact(composition: Composition) -> tuple[_Original | None, list[str]]:
    """The lyric to generate from: the most exact, then the most authoritative. Or the reasons for none.

    A lyric that disagrees with a curator's correction is never chosen.
    """
    witnesses = {witness.id: witness for witness in composition.witnesses}
    usable: list[tuple[tuple[bool, int], _Original]] = []
    reasons = []
    attested = [variant for variant in composition.lyric_variants if not variant.generated]
    uncorrected = [
        variant for variant in attested if variant.disagrees_at and not variant.attribution.curator
    ]
    for variant in (each for each in attested if each not in uncorrected):
        witness = witnesses[variant.attribution.witness_id or ""]
        refusal = f"Nothing is generated from the {variant.script.title()} text of {witness.source_name}"
        if not (variant.fits and variant.sections):
            reasons.append(f"{refusal}: it doesn't fit the voted structure.")
            continue
        try:
            scheme = detect_scheme("\n".join(section.text for section in variant.sections))
        except InexactSpelling as why:
            reasons.append(f"{refusal}: {why}.")
        else:
            looseness = witness.extraction_method in _MACHINE_READ, scheme.looseness
            scheme = scheme.in_sanskrit() if variant.language == "sa" else scheme
            usable.append((looseness, _Original(variant, scheme)))
    if usable:
        return min(usable, key=lambda each: each[0])[1], []
    return None, list(dict.fromkeys(reasons)) or ["Nothing is generated: no witness has a lyric."]


def _casual_tamil(composition: Composition) -> _Original | None:
    """Tamil's spelling needs only the long vowels, which many casual spellings show."""
    for variant in composition.lyric_variants:
        words = " ".join(section.text for section in variant.sections).split()
        shows_length = sum(bool(_LONG_VOWEL.search(word)) for word in words) > len(words) / 4
        if (
            (variant.language, variant.script, variant.fits) == ("ta", "latin", True)
            and shows_length
            and not variant.disagrees_at
        ):
            return _Original(variant, DOUBLED_VOWELS)
    return None


def _written_in(
    script: Script, wanted: Mapping[_Conversion, _Originals]
) -> Iterator[tuple[str, AttestedVariant]]:
    by_sound: dict[_Conversion, Group] = {}
    for conversion, originals in wanted.items():
        scheme, scripts, is_tamil = conversion
        if script not in scripts:
            continue
        texts = [section.text for original in originals.values() for section in original.sections]
        if is_tamil and script == "tamil":
            respelt = transliterate_all(texts, scheme, script, in_tamil_spelling=True)
            yield from _variants(originals, script, respelt, f"respelt in Tamil from {scheme.title}")
        else:
            by_sound[conversion] = Group(texts, scheme)
    for each, texts in zip(by_sound, transliterate_groups([*by_sound.values()], script), strict=True):
        yield from _variants(wanted[each], script, texts, f"transliterated from {each.scheme.title}")


def _variants(
    originals: _Originals, script: Script, texts: list[str], method: str
) -> Iterator[tuple[str, AttestedVariant]]:
    written = iter(texts)
    for key, original in originals.items():
        variant = AttestedVariant(
            language=original.language,
            script=script,
            sections=tuple(section.but(text=next(written)) for section in original.sections),
            attribution=Attribution(witness_id=original.attribution.witness_id, method=method),
            generated=True,
            other_witness_ids=original.other_witness_ids,
        )
        yield key, variant
