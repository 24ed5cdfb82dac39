"""What passes from a merged krithi to its heir, and how both get it back if the merge is undone."""

from collections.abc import Iterable, Mapping

from grantha_contracts.rules import Rules
from grantha_contracts.standing import Absorption, Approval, Edit, Footing, Standing
from grantha_curator.approval import Doubt
from grantha_curator.decisions import endorsed
from grantha_curator.judging import LatestProposal, is_held, judge, merge_review


def judge_together(
    proposals: Mapping[str, LatestProposal],
    standings: Mapping[str, Standing],
    rules: Rules,
    approvals: Mapping[str, Approval],
) -> dict[str, Standing]:
    """The standings that follow, of krithis that merges link. `approvals` are of merges just accepted."""
    ended = {
        key: _ended(standings.get(key), latest, rules, standings.get(latest.merged_into or ""))
        for key, latest in proposals.items()
        if not latest.proposal
    }
    live = {}
    for key, latest in proposals.items():
        if key in ended:
            continue
        heir = standings.get(key) or Standing(state="in_review", proposal_version=latest.version)
        merged = {
            each: ended[each] for each in ended if proposals[each].merged_into == key and each in standings
        }
        heir = parted(revived(heir) if heir.state == "merged" else heir, merged)
        for other, its in merged.items():
            if its.state != "merged":
                heir = expecting(heir, other)
            elif its.before_merge:  # release 1 kept none, and its merges are complete
                heir = absorbed(expecting(heir, other), other, its, approvals.get(other))
        live[key] = judge(heir, latest, rules)
    return live | ended


def _ended(
    standing: Standing | None, latest: LatestProposal, rules: Rules, heir: Standing | None
) -> Standing:
    """Only a person lets a published krithi follow its heir out of the canon."""
    if standing and standing.state == "published" and heir and _is_kept_out(heir):
        doubt = Doubt(
            "kept-out", "a curator has kept that one out of the canon, and accepting takes this one out too"
        )
        return standing.but(review=merge_review(standing, latest, doubt), proposal_version=latest.version)
    return judge(standing, latest, rules)


def _is_kept_out(standing: Standing) -> bool:
    return standing.state == "accepted" or (standing.state != "published" and bool(standing.dismissed))


def revived(standing: Standing) -> Standing:
    """A merged krithi whose witnesses are its own again."""
    before = standing.before_merge or standing.footing.but(state="in_review")
    return standing.but(**dict(before), merged_into=None, before_merge=None)


def expecting(heir: Standing, krithi_id: str) -> Standing:
    """Notes how the heir stands, before it is judged with the other's witnesses."""
    if any(each.krithi_id == krithi_id for each in heir.absorptions):
        return heir
    return heir.but(absorptions=(*heir.absorptions, Absorption(krithi_id=krithi_id, before=heir.footing)))


def absorbed(heir: Standing, krithi_id: str, merged: Standing, approval: Approval | None) -> Standing:
    """With the edits of a krithi that has now left, and with its place in the canon if the heir has none."""
    if any(each.krithi_id == krithi_id and each.is_complete for each in heir.absorptions):
        return heir
    noted = tuple(
        each.but(is_complete=True) if each.krithi_id == krithi_id else each for each in heir.absorptions
    )
    edits = [edit.but(inherited_from=edit.inherited_from or krithi_id) for edit in merged.edits]
    heir = _carrying_on(heir.but(absorptions=noted), merged.before_merge)
    return inherit(
        heir,
        LatestProposal(version=0),
        edits,
        endorsed(heir.approval, approval) if approval else heir.approval,
    )


def inherit(
    heir: Standing, latest: LatestProposal, edits: Iterable[Edit], approval: Approval | None
) -> Standing:
    """Every edit passes, whatever is `latest`. One that has no place in the heir opens a review there."""
    if not (passed := tuple(edit for edit in edits if edit not in heir.edits)):
        return heir
    return heir.but(edits=heir.edits + passed, approval=approval if heir.accepted else None)


def parted(heir: Standing, still_merged: Mapping[str, Standing]) -> Standing:
    """As it stood before the first merge that has been undone, with what the others brought."""
    undone = [each for each in heir.absorptions if each.krithi_id not in still_merged]
    if not undone:
        return heir
    first, gone = heir.absorptions.index(undone[0]), {each.krithi_id for each in undone}
    restored = heir.but(
        **dict(_unless_taken_out(undone[0].before, heir)),
        edits=tuple(edit for edit in heir.edits if edit.inherited_from not in gone),
        absorptions=heir.absorptions[:first],
    )
    for each in heir.absorptions[first:]:
        if each.krithi_id not in gone:
            restored = restored.but(absorptions=(*restored.absorptions, each.but(before=restored.footing)))
            restored = _carrying_on(restored, still_merged[each.krithi_id].before_merge)
    return restored


def _carrying_on(heir: Standing, other: Footing | None) -> Standing:
    if heir.state == "published" or _is_kept_out(heir) or not other or other.state != "published":
        return heir
    enrichment = other.enrichment and other.enrichment.but(
        version=0
    )  # so that none of the heir's counts as judged
    return heir.but(**dict(other.but(enrichment=heir.enrichment or enrichment)))


def _unless_taken_out(before: Footing, now: Standing) -> Footing:
    """Undoing a merge doesn't publish what a person has withdrawn since."""
    if before.state == "published" and now.state == "accepted" and is_held(now):
        return before.but(state="accepted", approval=now.approval)
    return before
