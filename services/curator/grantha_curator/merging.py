"""What passes from a merged krithi to its heir, the krithi that survives, and how an unmerge undoes that."""

from collections.abc import Mapping

from grantha_contracts.rules import Rules
from grantha_contracts.standing import Absorption, Approval, Footing, Standing
from grantha_curator.approval import Doubt
from grantha_curator.decisions import endorsed
from grantha_curator.judging import LatestProposal, is_held, judge, merge_review


def judge_together(
    proposals: Mapping[str, LatestProposal],
    standings: Mapping[str, Standing],
    rules: Rules,
    approvals: Mapping[str, Approval],
) -> dict[str, Standing]:
    """The new review status of krithis that merges link. `approvals` are for merges just accepted."""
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
            elif its.before_merge:  # a merge that was stored without this is already complete
                heir = absorbed(expecting(heir, other), other, its, approvals.get(other))
        live[key] = judge(heir, latest, rules)
    return live | ended


def _ended(
    standing: Standing | None, latest: LatestProposal, rules: Rules, heir: Standing | None
) -> Standing:
    """Judges a krithi that has no proposal. A merge never unpublishes it without asking a person."""
    if standing and standing.state == "published" and heir and _is_kept_out(heir):
        doubt = Doubt(
            "kept-out", "a curator has kept that one out of the canon, and accepting takes this one out too"
        )
        return standing.but(review=merge_review(standing, latest, doubt), proposal_version=latest.version)
    return judge(standing, latest, rules)


def _is_kept_out(standing: Standing) -> bool:
    return standing.state == "accepted" or (standing.state != "published" and bool(standing.dismissed))


def revived(standing: Standing) -> Standing:
    """The review status of a krithi whose merge has been undone."""
    before = standing.before_merge or standing.footing.but(state="in_review")
    return standing.but(**dict(before), merged_into=None, before_merge=None)


def expecting(heir: Standing, krithi_id: str) -> Standing:
    """Saves the heir's review status before it gains the other's witnesses, in case of an unmerge."""
    if any(each.krithi_id == krithi_id for each in heir.absorptions):
        return heir
    return heir.but(absorptions=(*heir.absorptions, Absorption(krithi_id=krithi_id, before=heir.footing)))


def absorbed(heir: Standing, krithi_id: str, merged: Standing, approval: Approval | None) -> Standing:
    """Gives the heir the merged krithi's edits, and its place in the canon if the heir has none."""
    if any(each.krithi_id == krithi_id and each.is_complete for each in heir.absorptions):
        return heir
    noted = tuple(
        each.but(is_complete=True) if each.krithi_id == krithi_id else each for each in heir.absorptions
    )
    edits = [edit.but(inherited_from=edit.inherited_from or krithi_id) for edit in merged.edits]
    heir = _carrying_on(heir.but(absorptions=noted), merged.before_merge)
    # Every edit passes. One that doesn't fit the heir's record opens a review when the heir is judged.
    if not (passed := tuple(edit for edit in edits if edit not in heir.edits)):
        return heir
    approval = endorsed(heir.approval, approval) if approval else heir.approval
    return heir.but(edits=heir.edits + passed, approval=approval if heir.accepted else None)


def parted(heir: Standing, still_merged: Mapping[str, Standing]) -> Standing:
    """Restores the heir to before its earliest undone merge, and then applies the merges that remain."""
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
    # Version 0 keeps the heir's own enrichments waiting for review.
    enrichment = other.enrichment and other.enrichment.but(version=0)
    return heir.but(**dict(other.but(enrichment=heir.enrichment or enrichment)))


def _unless_taken_out(before: Footing, now: Standing) -> Footing:
    """Undoing a merge doesn't publish what a person has withdrawn since."""
    if before.state == "published" and now.state == "accepted" and is_held(now):
        return before.but(state="accepted", approval=now.approval)
    return before
