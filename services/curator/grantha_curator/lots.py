"""What accepting a lot, and taking that back, does to each of its krithis."""

from grantha_carnatic.records.enrichment_parts import is_whole, waiting_parts, with_part, without_part
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.standing import Approval, EnrichmentReview, Standing
from grantha_curator.approval import is_corroborated
from grantha_curator.judging import LatestProposal, back_in_review


def with_its_lot(
    lot: LotAccepted, krithi_id: str, standing: Standing, latest: LatestProposal, rules_version: str
) -> Standing:
    """Accepts a krithi as part of its lot, unless it has changed since the sample was drawn."""
    is_as_drawn = latest.version == standing.proposal_version == lot.draw.members[krithi_id]
    if not (is_as_drawn and latest.proposal and standing.review and standing.review.lot == lot.draw.lot):
        return standing
    approval = Approval(
        signature=lot.signature,
        rules_version=rules_version,
        sample_id=lot.sample_id,
        is_unread=krithi_id not in lot.draw.drawn,
        is_corroborated=is_corroborated(latest.proposal),
    )
    state = "accepted" if standing.state == "accepted" else "published"  # a curator withdrew it
    return standing.but(state=state, review=None, approval=approval, accepted=latest.proposal.composition)


def with_its_enrichment(
    lot: LotAccepted, krithi_id: str, standing: Standing, offered: KrithiEnriched | None
) -> Standing:
    part, earlier = lot.draw.lot, standing.enrichment
    if (
        not offered
        or offered.version != lot.draw.members[krithi_id]
        or (earlier and earlier.version >= offered.version)
    ):
        return standing
    if part not in waiting_parts(offered.lyric_variants, offered.lore, earlier):
        return standing
    earlier = earlier or EnrichmentReview(version=0, signature=lot.signature)
    review = with_part(earlier, part, offered.lyric_variants, offered.lore)
    version = offered.version if is_whole(review, offered.lyric_variants, offered.lore) else earlier.version
    sampled = earlier.sampled | {part: lot.sample_id}
    return standing.but(enrichment=review.but(version=version, sampled=sampled, signature=lot.signature))


def without_its_lot(undone: LotUndone, standing: Standing) -> Standing:
    if standing.approval and standing.approval.sample_id == undone.sample_id:
        return back_in_review(standing)
    review = standing.enrichment
    for part, sample_id in review.sampled.items() if review else ():
        if review and sample_id == undone.sample_id:
            sampled = {other: its for other, its in review.sampled.items() if other != part}
            review = without_part(review, part).but(version=0, sampled=sampled, signature=undone.signature)
            return standing.but(enrichment=review if review.lore or review.lyric_variants else None)
    return standing
