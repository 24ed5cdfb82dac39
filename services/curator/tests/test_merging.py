"""A merge loses nothing, and can be undone."""

import pytest

from grantha_contracts.composition import Attribution
from grantha_contracts.events.voting import ProposalWithdrawn
from grantha_contracts.standing import Change
from tests.support.builders import LINES, variant, voted, witness_ref

OTHER = ("nagumōmu ganalēni nā jāli telisi", "nagarājadhara nīdu parivārulella")
FIRST, SECOND = witness_ref(), witness_ref("w2", 5)


def second(version=1):
    by = {"sections": Attribution(witness_id="w2")}
    lyric = (variant(OTHER, "w2"),)
    return voted(version, "k2", title="nagumōmu", witnesses=(SECOND,), lyric_variants=lyric, provenance=by)


def merge(desk):
    lyrics = variant(OTHER, "w2"), variant(primary=False)
    both = second(2).proposal.composition.but(witnesses=(SECOND, FIRST), lyric_variants=lyrics)
    joined = second(2).but(proposal=second().proposal.but(composition=both))
    return desk.give(joined, ProposalWithdrawn(krithi_id="k1", version=2, merged_into="k2"))


def edit(desk, krithi_id, title, text):
    changes = (
        Change(field="title", value=title),
        Change(field="text", script="latin", section_order=1, value=text),
    )
    desk.decide("edit", *changes, krithi_id=krithi_id)


def test_a_published_krithi_merged_into_one_in_review_stays_in_the_canon_until_it_is_undone(desk):
    desk.give(voted(), second())
    record = desk.published
    merge(desk)
    assert [type(each).__name__ for each in desk.said if hasattr(each, "revision")] == [
        "CanonPublished",
        "CanonRedirected",
    ]
    assert (desk.canon["k2"].composition, desk.standings["k2"].standing.review.kind) == (record, "change")
    desk.give(voted(3), second(3))
    assert (desk.published, desk.canon["k1"].revision) == (record, 3)
    assert (desk.standings["k2"].standing.state, type(desk.canon["k2"]).__name__) == (
        "in_review",
        "CanonWithdrawn",
    )


def test_two_edited_krithis_keep_every_edit_and_get_back_their_own(desk):
    desk.give(voted(), second())
    edit(desk, "k1", "Vatapi", f"{LINES[0]} śrī")
    edit(desk, "k2", "Nagumomu", f"{OTHER[0]} nannu")
    desk.decide("accept", krithi_id="k2")
    before = {key: each.standing.edited for key, each in desk.standings.items()}
    merge(desk)
    desk.decide("accept")
    desk.decide("accept", krithi_id="k2")
    merged = desk.canon["k2"].composition
    assert [each.sections[0].text for each in merged.lyric_variants] == [
        f"{OTHER[0]} nannu",
        f"{LINES[0]} śrī",
    ]
    assert "title “Vatapi” has no place" in desk.standings["k2"].standing.review.reasons[0]
    desk.give(voted(3), second(3))
    assert {key: each.standing.edited for key, each in desk.standings.items()} == before
    assert [each.standing.review for each in desk.standings.values()] == [None, None]
    assert [(each.revision, each.composition.title) for each in desk.canon.values()] == [
        (4, "Vatapi"),
        (3, "Nagumomu"),
    ]


def test_a_krithi_that_was_never_accepted_keeps_its_title_while_its_merge_waits(desk):
    desk.give(voted(score=10), second())
    desk.decide("edit", Change(field="tala", value=None))
    merge(desk)
    assert (desk.standing.review.kind, desk.standing.edited.title) == ("merge", "vātāpi gaṇapatim")


def test_an_unpublished_id_stops_redirecting_when_its_merge_is_undone(desk):
    desk.give(voted(), second())
    desk.decide("withdraw")
    merge(desk)
    desk.decide("accept")
    desk.give(voted(3), second(3))
    assert (desk.standing.state, desk.canon["k1"].reason) == ("accepted", "its merge is undone")


def test_undoing_a_merge_does_not_publish_what_a_person_has_withdrawn_since(desk):
    desk.give(voted(), second())
    desk.decide("accept", krithi_id="k2")
    merge(desk)
    desk.decide("withdraw", krithi_id="k2")
    desk.give(voted(3), second(3))
    assert [each.standing.state for each in desk.standings.values()] == ["published", "accepted"]


@pytest.mark.parametrize(
    ("actions", "state"), [(["accept", "withdraw"], "accepted"), (["reject"], "in_review")]
)
def test_a_merge_into_what_a_person_kept_out_publishes_nothing_and_waits_for_a_person(desk, actions, state):
    desk.give(voted(), second())
    for action in actions:
        desk.decide(action, krithi_id="k2")
    assert not any(name.startswith("Canon") for name in merge(desk))
    assert (desk.standing.state, desk.standing.review.causes) == ("published", ("merged", "kept-out"))
    desk.decide("accept")
    assert (desk.canon["k1"].into, desk.standings["k2"].standing.state) == ("k2", state)


def test_the_merge_of_a_rejected_and_edited_krithi_can_be_accepted(desk):
    desk.give(voted(score=10), second())
    desk.decide("edit", Change(field="title", value="Vatapi"))
    desk.decide("reject")
    merge(desk)
    desk.decide("accept")
    assert desk.standing.state == "merged"
