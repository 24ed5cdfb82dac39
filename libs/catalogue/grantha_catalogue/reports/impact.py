"""What a replay changes: the catalogue before it, held against the catalogue after."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import JsonValue

from grantha_carnatic.editing import with_suggestions
from grantha_carnatic.records.difference_kinds import gist_of, kind_of
from grantha_carnatic.records.differences import between, fields_of
from grantha_catalogue.queries import canon, failures, history, witnesses
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.composition import Difference
from grantha_contracts.model import Model

_EXAMPLES = 3


class KrithiImpact(Model):
    id: str
    title: str | None
    change: Literal["added", "changed", "withdrawn"]
    published: bool
    """Whether it was in the canon before; for an added krithi, whether it is after."""
    edited: bool
    accepted_by_person: bool
    differences: tuple[Difference, ...]


class Example(Model):
    id: str
    title: str | None
    difference: Difference
    gist: str
    """The difference in one short line."""


class DifferenceKind(Model):
    kind: str
    """Such as `last line restored`."""
    krithis: int
    """How many have such a difference. One krithi may count under several kinds."""
    examples: tuple[Example, ...]


class SourceImpact(Model):
    source_name: str
    witnesses: int
    withdrawn: int


class CanonImpact(Model):
    """An event that the canon's consumers get."""

    id: str
    revision: int
    kind: Literal["published", "withdrawn", "redirected"]
    title: str | None
    differences: tuple[Difference, ...] = ()
    """What changed since the previous published revision."""


class Impact(Model):
    added: int
    changed: int
    withdrawn: int
    untouched: int
    krithis: tuple[KrithiImpact, ...]
    sources: tuple[SourceImpact, ...]
    """The sources that lose witnesses."""
    kinds: tuple[DifferenceKind, ...] = ()
    """The differences by their kind, the commonest first."""
    failures: tuple[str, ...] = ()
    """Documents that can no longer be read. Their witnesses stand."""
    canon: tuple[CanonImpact, ...] = ()

    def withdraws_more_than(self, share: float) -> bool:
        """Whether any one source loses more than this share of its witnesses."""
        return any(source.withdrawn > share * source.witnesses for source in self.sources)


@dataclass(frozen=True)
class _Seen:
    described: KrithiImpact
    fields: dict[str, JsonValue]


@dataclass(frozen=True)
class Picture:
    """Some proposals at one moment. A change to a record that a person accepted shows as a new review."""

    krithis: dict[str, _Seen]
    source_of_witness: dict[str, str]
    failures: frozenset[str]
    revisions: dict[str, int]
    """The latest revision of each krithi that the canon has ever held."""
    among: Collection[str]
    """The ids of the krithis in the picture."""
    totals: tuple[int, dict[str, int]]
    """How many krithis the whole catalogue has, and how many witnesses each source."""

    @classmethod
    def of(cls, catalogue: Catalogue, among: Collection[str]) -> Self:
        krithis, sources = {}, dict[str, str]()
        for krithi in catalogue.krithis(among):
            if krithi.proposal:
                krithis[krithi.id] = _see(krithi)
                sources |= {
                    witness.id: witness.source_name for witness in krithi.proposal.composition.witnesses
                }
        failed = failures.failed(catalogue, with_cleared=True)
        return cls(
            krithis,
            sources,
            frozenset(f"{row.url}: {row.failure}" for row in failed),
            history.last_revisions(catalogue, among),
            among,
            witnesses.totals(catalogue),
        )

    def canon_since(self, catalogue: Catalogue) -> tuple[CanonImpact, ...]:
        def title(krithi_id: str) -> str | None:
            entry = canon.latest(catalogue, [krithi_id]).get(krithi_id)
            if entry and entry.kind == "published":
                return entry.published.composition.title
            return self.krithis[krithi_id].described.title if krithi_id in self.krithis else None

        return tuple(
            CanonImpact.model_validate(dict(each) | {"id": krithi_id, "title": title(krithi_id)})
            for krithi_id, last in sorted(history.last_revisions(catalogue, self.among).items())
            if last > self.revisions.get(krithi_id, 0)
            for each in reversed(history.revisions(catalogue, krithi_id))
            if each.revision > self.revisions.get(krithi_id, 0)
        )

    def against(self, after: "Picture") -> Impact:
        touched = [each for id in sorted(self.krithis | after.krithis) if (each := self._impact(id, after))]
        counts = Counter(each.change for each in touched)
        krithis, had = self.totals
        lost = Counter(
            name for id, name in self.source_of_witness.items() if id not in after.source_of_witness
        )
        return Impact(
            added=counts["added"],
            changed=counts["changed"],
            withdrawn=counts["withdrawn"],
            untouched=krithis - counts["changed"] - counts["withdrawn"],
            krithis=tuple(touched),
            kinds=_by_kind(touched),
            sources=tuple(
                SourceImpact(source_name=n, witnesses=had[n], withdrawn=lost[n]) for n in sorted(lost)
            ),
            failures=tuple(sorted(after.failures - self.failures)),
        )

    def _impact(self, krithi_id: str, after: "Picture") -> KrithiImpact | None:
        old, new = self.krithis.get(krithi_id), after.krithis.get(krithi_id)
        if old and new:
            differences = between(old.fields, new.fields)
            has_left = old.described.published and not new.described.published
            change = "withdrawn" if has_left else "changed"
            return old.described.but(change=change, differences=differences) if differences else None
        seen = old or after.krithis[krithi_id]
        return seen.described.but(change="withdrawn" if old else "added")


def _by_kind(krithis: Sequence[KrithiImpact]) -> tuple[DifferenceKind, ...]:
    found: dict[str, dict[str, Example]] = defaultdict(dict)
    for krithi in krithis:
        for each in krithi.differences:
            if each.field != "revision":  # the canon's events tell of it
                example = Example(id=krithi.id, title=krithi.title, difference=each, gist=gist_of(each))
                found[kind_of(each)].setdefault(krithi.id, example)
    return tuple(
        DifferenceKind(kind=kind, krithis=len(examples), examples=tuple(examples.values())[:_EXAMPLES])
        for kind, examples in sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))
    )


def _see(krithi: Krithi) -> _Seen:
    assert krithi.proposal
    proposal, standing = krithi.proposal, krithi.standing
    composition, vote = proposal.composition, proposal.vote
    generated = krithi.enrichment.lyric_variants if krithi.enrichment else ()
    composition = with_suggestions(composition, krithi.enrichment.lore if krithi.enrichment else None)
    fields: dict[str, Any] = fields_of(
        composition.but(lyric_variants=composition.lyric_variants + generated)
    ) | {
        "variantReadings": [
            r.text for variant in composition.lyric_variants for r in variant.variant_readings
        ],
        "vote": f"{vote.outcome}, {vote.confidence}",
        "score": proposal.quality.score,
        "apparatus": [" : ".join(r.text for r in (e.lemma, *e.variants)) for e in proposal.apparatus],
        "possibleDuplicates": [duplicate.krithi_id for duplicate in proposal.possible_duplicates],
        "state": krithi.state,
        "revision": krithi.revision,
        "review": standing.review.kind if standing and standing.review else None,
    }
    described = KrithiImpact(
        id=krithi.id,
        title=composition.title,
        change="changed",
        published=krithi.state == "published",
        edited=bool(standing and standing.edits),
        accepted_by_person=bool(standing and standing.approval and standing.approval.signature),
        differences=(),
    )
    return _Seen(described, fields)
