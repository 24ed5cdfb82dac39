"""The krithis that one batch touches, and the events that each change to them makes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from grantha_carnatic.editing import as_accepted
from grantha_carnatic.names.facts import KnownFacts, with_facts_of_edited_ragas
from grantha_carnatic.records.gate import Rights
from grantha_carnatic.records.titles import edition_of
from grantha_carnatic.text.generating import EditedText, Spellings, fingerprint, generate_scripts
from grantha_contracts.composition import Composition
from grantha_contracts.events.canon import CanonEvent
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.events.review import (
    DecisionRefused,
    DecisionSubmitted,
    ReviewAccepted,
    ReviewRejected,
    ReviewRequested,
    StandingChanged,
    StandingEvent,
)
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.journal import Entry
from grantha_contracts.payload import Payload
from grantha_contracts.rules import Rules
from grantha_contracts.standing import EnrichmentReview, Standing
from grantha_curator.approval import sources_by_witness
from grantha_curator.canon import next_revision
from grantha_curator.decisions import CannotDecide, NewEntry, Situation, entry_for
from grantha_curator.family import Family, Occasion
from grantha_curator.journal import Journal
from grantha_curator.judging import Judging
from grantha_curator.lots import entry_for_lot
from grantha_curator.proposals import LatestProposal
from grantha_curator.soundness import Support

_EVENT_OF: dict[str, type[StandingEvent]] = {"accept": ReviewAccepted, "reject": ReviewRejected}


@dataclass
class Reviews:
    """The state of some krithis, in memory. Each method yields events and applies them to that state."""

    request: Occasion
    rules: Rules
    proposals: dict[str, LatestProposal]
    standings: dict[str, StandingEvent]
    journals: dict[str, Journal]
    canon: dict[str, CanonEvent]
    enrichments: dict[str, KrithiEnriched]
    retracted: Mapping[str, DocumentRetracted]
    homes: Mapping[str, str]
    """For each witness that an approved record has lost, the krithi that it attested last."""
    facts: KnownFacts
    spellings: Spellings
    openings_beside: Callable[[str, Composition], list[str]]

    def reconsider(self, krithi_id: str) -> Iterator[Payload]:
        """Judges a krithi again, together with every krithi that it is merged with."""
        if krithi_id not in self.proposals:
            return iter(())
        family = self._family(krithi_id)
        family.notice()
        return self._report(family, {})

    def follow(
        self, decision: DecisionSubmitted | LotAccepted | LotUndone, krithi_id: str
    ) -> Iterator[Payload]:
        """Carries out a decision on this krithi, or refuses it."""
        if krithi_id not in self.standings or krithi_id not in self.proposals:
            yield DecisionRefused(krithi_id=krithi_id, reasons=("no such krithi has reached review",))
            return
        family = self._family(krithi_id)
        try:
            judged = self._entered(
                family, krithi_id, self._made(decision, self._situation(family, krithi_id))
            )
        except CannotDecide as refusal:
            yield DecisionRefused(krithi_id=krithi_id, reasons=refusal.reasons, stale=refusal.stale)
            # After a rebuild, the log may hold only part of the first answer to this decision.
            yield from self.reconsider(krithi_id)
        else:
            yield from self._report(family, judged, is_decided=True)

    def _made(self, decision: DecisionSubmitted | LotAccepted | LotUndone, now: Situation) -> NewEntry | None:
        if not isinstance(decision, DecisionSubmitted):
            return entry_for_lot(decision, now)
        is_seen = decision.seen_version == self.standings[decision.krithi_id].version
        if not decision.undoes and (not is_seen or _awaits_judging(now.standing, now.latest)):
            raise CannotDecide("it has changed since you saw it", stale=True)
        return entry_for(decision, now)

    def _situation(self, family: Family, krithi_id: str) -> Situation:
        return Situation(
            self.standings[krithi_id].standing,
            family.decided[krithi_id],
            family.journals[krithi_id],
            self.proposals[krithi_id],
            self.enrichments.get(krithi_id),
            self.rules.version,
        )

    def _entered(self, family: Family, krithi_id: str, made: NewEntry | None) -> dict[str, Judging]:
        family.enter(krithi_id, [made] if made else [])
        family.notice()
        judging = family.judging(krithi_id)
        if made:
            self._refuse_if_unpublishable(krithi_id, made.entry, judging)
        return {krithi_id: judging}

    def _refuse_if_unpublishable(self, krithi_id: str, entry: Entry, after: Judging) -> None:
        is_published = self.standings[krithi_id].standing.state == "published"
        if (
            entry.kind in ("accept", "publish") or (entry.kind == "edit" and is_published)
        ) and after.obstacles:
            raise CannotDecide(*(f"it can't be published: {each}" for each in after.obstacles))

    def _family(self, krithi_id: str) -> Family:
        """Its journals are copies, so that a decision which is refused leaves nothing in them."""
        heir = self._heirs[krithi_id]
        members = sorted(self._members[heir], key=lambda each: (each != heir, each))
        proposed = self.proposals[heir].composition if heir in self.proposals else None
        elsewhere = {witness for witness, home in self.homes.items() if home not in members}
        return Family(
            {each: self.proposals[each] for each in members},
            {each: (self.journals.get(each) or Journal(each)).copy() for each in members},
            Support(proposed, self.retracted, elsewhere - sources_by_witness(proposed).keys()),
            self.rules,
            self.request,
        )

    @cached_property
    def _heirs(self) -> dict[str, str]:
        heirs = {}
        for krithi_id in self.proposals:
            chain = [krithi_id]
            while (latest := self.proposals.get(chain[-1])) and latest.merged_into not in (None, *chain):
                chain.append(latest.merged_into or "")
            heirs[krithi_id] = chain[-1]
        return heirs

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        members = defaultdict(list)
        for krithi_id, heir in self._heirs.items():
            members[heir].append(krithi_id)
        return members

    def _report(
        self, family: Family, judged: Mapping[str, Judging], *, is_decided: bool = False
    ) -> Iterator[Payload]:
        for krithi_id, journal in family.journals.items():
            last = self.standings.get(krithi_id)
            judging = judged.get(krithi_id) or family.judging(krithi_id)
            standing = self._shown(krithi_id, judging, last.standing if last else None, is_decided)
            if not last or journal.sent < len(journal.entries) or _differs(standing, last.standing):
                entered, records = journal.send(standing.accepted)
                kinds = (_EVENT_OF.get(each.kind) for each in entered if each.request_id == self.request.id)
                self.standings[krithi_id] = (next(filter(None, kinds), None) or _kind_of(last, standing))(
                    krithi_id=krithi_id,
                    version=last.version + 1 if last else 1,
                    standing=standing,
                    entered=entered,
                    records=records,
                    last_decision=journal.last_decision,
                )
                self.journals[krithi_id] = journal
                yield self.standings[krithi_id]
            if event := next_revision(
                krithi_id, standing, self.canon.get(krithi_id), self._rights(krithi_id)
            ):
                self.canon[krithi_id] = event
                yield event

    def _rights(self, krithi_id: str) -> Rights:
        """A document that has moved is under its new source's rights, even while that change waits."""
        proposed = self.proposals[krithi_id].composition
        witnesses = proposed.witnesses if proposed else ()
        return Rights(self.rules, {each.document_id: each.source_name for each in witnesses})

    def _shown(self, krithi_id: str, judging: Judging, last: Standing | None, is_decided: bool) -> Standing:
        """Fills in `edition`, and `edited`: the record with its edits and enrichments."""
        standing = judging.standing
        if not (basis := standing.accepted or judging.latest.composition):  # a waiting merge keeps the last
            return (
                standing.but(edited=last.edited) if last and standing.review and standing.edits else standing
            )
        record = judging.edited(basis)
        rulings: Mapping[str, str] = {}
        if is_decided and last and self._has_its_edition(last, judging.latest, record):
            standing = standing.but(edition=last.edition)
        elif text := EditedText.of(record, self.spellings):
            others, rulings = self.openings_beside(krithi_id, record), text.rulings
            standing = standing.but(edition=edition_of(record, text, others))
        if not (standing.edits or standing.enrichment):
            return standing
        if (enrichment := standing.enrichment) and (enrichment.lyric_variants or enrichment.made_from):
            enrichment = enrichment.but(made_from=fingerprint(record, rulings))
            made = (last and _fingerprinted(last), self.enrichments.get(krithi_id))
            same = next((each for each in made if each and _has_the_same_scripts(each, enrichment)), None)
            scripts = same.lyric_variants if same else generate_scripts(record, self.spellings).variants
            standing = standing.but(enrichment=enrichment.but(lyric_variants=scripts))
        return standing.but(edited=with_facts_of_edited_ragas(as_accepted(basis, standing), self.facts))

    def _has_its_edition(self, last: Standing, latest: LatestProposal, record: Composition) -> bool:
        """Editing a lyric is most of a decision's work, and few decisions change one.

        Whatever else bears on an edition, such as a namesake or new code, has the krithi judged again.
        """
        proposed = latest.composition if latest.version == last.proposal_version else None
        if not (last.edition and (before := last.edited or last.accepted or proposed)):
            return False
        is_ruled_on = not self.spellings.get(last.edition.language, {}).keys().isdisjoint(last.edition.words)
        return not is_ruled_on and _text_of(before) == _text_of(record)


def _text_of(record: Composition) -> object:
    return record.title, record.sections, [each for each in record.lyric_variants if not each.generated]


def _fingerprinted(last: Standing) -> EnrichmentReview | None:
    """Release 0.1.0 didn't note what its scripts were made from, but its record shows that."""
    if not (last.enrichment and last.enrichment.lyric_variants and last.edited) or last.enrichment.made_from:
        return last.enrichment
    attested = tuple(each for each in last.edited.lyric_variants if not each.generated)
    return last.enrichment.but(made_from=fingerprint(last.edited.but(lyric_variants=attested), {}))


def _has_the_same_scripts(earlier: EnrichmentReview | KrithiEnriched, later: EnrichmentReview) -> bool:
    """A new release's code alone doesn't change accepted scripts. A person accepts what it generates."""
    return earlier.made_from == later.made_from and earlier.generation >= later.generation


def _differs(standing: Standing, last: Standing) -> bool:
    """An open review follows the proposal, so that no one accepts a version that they haven't seen."""
    return standing != (last if standing.review else last.but(proposal_version=standing.proposal_version))


def _kind_of(last: StandingEvent | None, after: Standing) -> type[StandingEvent]:
    if after.review:
        return ReviewRequested
    is_news = not last or (last.standing.accepted, last.standing.review) != (after.accepted, None)
    return ReviewAccepted if after.approval and not after.approval.signature and is_news else StandingChanged


def _awaits_judging(standing: Standing, latest: LatestProposal) -> bool:
    """Whether a newer proposal has come but is not yet judged. Accepting now would take it unseen."""
    if standing.review:
        return standing.proposal_version != latest.version
    return standing.state == "rejected" and standing.dismissed != latest.fingerprint
