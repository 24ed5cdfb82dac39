"""A record as the public may see it."""

from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.rules import Part, Rules


def without_paths(composition: Composition) -> Composition:
    """A document that is not on the web goes by its file's name, and not by where it lay."""
    witnesses = tuple(
        each
        if each.source_url.startswith(("http://", "https://"))
        else each.but(source_url=each.source_url.rpartition("/")[2])
        for each in composition.witnesses
    )
    return composition.but(witnesses=witnesses)


def in_public(composition: Composition, rules: Rules) -> Composition:
    """Less what its sources' rights keep back. A script generated from a lyric goes with that lyric."""
    sources = {each.id: rules.source(each.source_name) for each in composition.witnesses}

    def may_show(part: Part, by: Attribution) -> bool:
        return by.witness_id not in sources or part in sources[by.witness_id].public

    variants = [
        each for each in composition.lyric_variants if each.fits and may_show("lyric", each.attribution)
    ]
    return without_paths(composition).but(
        lyric_variants=with_primaries(variants),
        meanings=tuple(each for each in composition.meanings if may_show("meaning", each.attribution)),
        notation=tuple(each for each in composition.notation if may_show("notation", each.attribution)),
    )


def credits_of(composition: Composition, rules: Rules) -> dict[str, str]:
    """By source, for those that have a credit line."""
    sources = (rules.source(each.source_name) for each in composition.witnesses)
    return {source.name: source.credit for source in sources if source.credit}


def with_primaries(variants: list[AttestedVariant]) -> tuple[AttestedVariant, ...]:
    """Where a script's primary text is left out, the next that a source prints takes its place."""
    first: dict[str, AttestedVariant] = {}
    for variant in sorted(variants, key=lambda each: (not each.primary, not each.fits)):
        if not variant.generated:
            first.setdefault(variant.script, variant)
    return tuple(variant.but(primary=first.get(variant.script) is variant) for variant in variants)
