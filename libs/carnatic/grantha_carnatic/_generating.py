"""The lyric in each of the six scripts that no witness gives, from the most exact witness that fits."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, get_args

from grantha_carnatic._transliteration import InexactSpelling, Scheme, detect_scheme, transliterate_all
from grantha_carnatic._transliteration.schemes import DOUBLED_VOWELS
from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.record import Script

_LONG_VOWEL = re.compile("aa|ee|oo|ii|uu|[a-z][AIUEO]")
_MACHINE_READ = ("OCR", "MODEL")


class Generated(NamedTuple):
    variants: tuple[AttestedVariant, ...] = ()
    notes: tuple[str, ...] = ()
    """Why a missing script was not generated."""


class _Original(NamedTuple):
    variant: AttestedVariant
    scheme: Scheme


class _Conversion(NamedTuple):
    script: Script
    scheme: Scheme
    in_tamil_spelling: bool


def generate_scripts(compositions: Mapping[str, Composition]) -> dict[str, Generated]:
    """Takes many krithis at once, so that each pair of scheme and script is one conversion."""
    generated: dict[str, Generated] = {}
    wanted: dict[_Conversion, dict[str, AttestedVariant]] = defaultdict(dict)
    for key, composition in compositions.items():
        missing = _missing(composition)
        original, notes = _most_exact(composition) if missing else (None, [])
        if not original and "tamil" in missing and (original := _casual_tamil(composition)):
            missing = ["tamil"]
        generated[key] = Generated(notes=tuple(notes))
        if original:
            for script in missing:
                is_tamil = (script, original.variant.language) == ("tamil", "ta")
                wanted[_Conversion(script, original.scheme, is_tamil)][key] = original.variant
    for conversion in sorted(wanted, key=lambda each: get_args(Script).index(each.script)):
        for key, variant in _converted(conversion, wanted[conversion]).items():
            generated[key] = generated[key]._replace(variants=(*generated[key].variants, variant))
    return generated


def regenerated(composition: Composition) -> tuple[AttestedVariant, ...]:
    return generate_scripts({"": composition})[""].variants


def fingerprint(composition: Composition) -> str:
    """Of all that the generated scripts depend on."""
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
    return [script for script in get_args(Script) if script not in given]


def _most_exact(composition: Composition) -> tuple[_Original | None, list[str]]:
    """Among equally exact texts, the most authoritative, and never one that lacks a curator's correction.

    If there is none, the reasons.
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


def _converted(
    conversion: _Conversion, originals: Mapping[str, AttestedVariant]
) -> dict[str, AttestedVariant]:
    script, scheme, is_tamil = conversion
    method = f"{'respelt in Tamil' if is_tamil else 'transliterated'} from {scheme.title}"
    texts = [section.text for original in originals.values() for section in original.sections]
    written = iter(transliterate_all(texts, scheme, script, in_tamil_spelling=is_tamil))
    return {
        key: AttestedVariant(
            language=original.language,
            script=script,
            sections=tuple(section.but(text=next(written)) for section in original.sections),
            attribution=Attribution(witness_id=original.attribution.witness_id, method=method),
            generated=True,
        )
        for key, original in originals.items()
    }
