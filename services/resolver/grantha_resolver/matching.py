"""The pairwise rule. Only a lyric proves that two witnesses are one work; the rest can raise a doubt."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from grantha_contracts.identity import Match
from grantha_resolver.evidence import Evidence, Overlap, weigh
from grantha_resolver.profile import ResolvedProfile

# Shares of a lyric, or likenesses of an opening. A change to one is carried out by replaying the resolver.
_SAME, _SAME_ACROSS_RAGAS, _SAME_IF_ONLY_PALLAVI = 0.55, 0.7, 0.7
_ONE_INCIPIT, _MORE_WITHOUT_INCIPIT = 0.7, 0.05
_ONE_HEADING = 0.88
_MUCH_SHARED, _SOME_SHARED = 0.5, 0.2


class _Rule(NamedTuple):
    verdict: Literal["same", "doubtful"]
    reason: str
    holds: Callable[[Evidence], bool]


def _lyric(evidence: Evidence) -> Overlap:
    return evidence.lyric or Overlap(0, 0, None)


def _one_lyric(evidence: Evidence) -> bool:
    lyric = _lyric(evidence)
    if lyric.past_opening is None:  # different works do share a pallavi
        return lyric.of_longer >= _SAME_IF_ONLY_PALLAVI and evidence.raga is not False
    least = _SAME_ACROSS_RAGAS if evidence.raga is False else _SAME
    if (evidence.incipit or 0) < _ONE_INCIPIT:  # a text that merely holds another may be two works
        return lyric.of_longer >= least + _MORE_WITHOUT_INCIPIT
    return lyric.past_opening >= least


def _one_heading(evidence: Evidence) -> bool:
    opening = max(evidence.title or 0, evidence.incipit or 0)
    return opening >= _ONE_HEADING and evidence.raga is True and evidence.composer is not False


_RULES = (
    _Rule("doubtful", "one lyric under two composers", lambda e: _one_lyric(e) and e.composer is False),
    _Rule("same", "one lyric", _one_lyric),
    _Rule("doubtful", "much of the lyric is shared", lambda e: _lyric(e).of_shorter >= _MUCH_SHARED),
    _Rule(
        "doubtful", "one title and raga, and no lyric to compare", lambda e: _one_heading(e) and not e.lyric
    ),
    _Rule(
        "doubtful",
        "one opening and raga, but the lyrics part",
        lambda e: _one_heading(e) and _lyric(e).of_shorter >= _SOME_SHARED,
    ),
)


def compare(first: ResolvedProfile, second: ResolvedProfile) -> Match | None:
    """None if nothing suggests that they are one work. The order of the two makes no difference."""
    evidence = weigh(first, second)
    rule = next((rule for rule in _RULES if rule.holds(evidence)), None)
    return rule and _match(first, second, evidence, rule.verdict, rule.reason)


def judged_same(first: ResolvedProfile, second: ResolvedProfile, author: str) -> Match:
    return _match(first, second, weigh(first, second), "same", f"judged the same by {author}")


def _match(
    first: ResolvedProfile,
    second: ResolvedProfile,
    evidence: Evidence,
    verdict: Literal["same", "doubtful"],
    reason: str,
) -> Match:
    earlier, later = sorted((first.profile, second.profile), key=lambda profile: profile.rank)
    return Match(
        witness_ids=(earlier.id, later.id),
        verdict=verdict,
        similarity=round(evidence.lyric.of_shorter if evidence.lyric else evidence.heading, 2),
        reasons=(reason, *_observations(evidence)),
    )


def _observations(evidence: Evidence) -> Iterator[str]:
    if lyric := evidence.lyric:
        yield f"lyric: {lyric.of_shorter:.0%} of the shorter is shared, {lyric.of_longer:.0%} of the longer"
    for signal, likeness in (("incipit", evidence.incipit), ("title", evidence.title)):
        if likeness is not None:
            yield f"{signal}: {likeness:.0%} alike"
    for signal, agrees in (("composer", evidence.composer), ("raga", evidence.raga), ("tala", evidence.tala)):
        if agrees is not None:
            yield f"{signal}: {'agrees' if agrees else 'differs'}"
