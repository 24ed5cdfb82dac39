import random
from datetime import timedelta
from itertools import combinations

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.envelope import new_event
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.resolution import KrithisMerged
from grantha_contracts.events.voting import ProposalWithdrawn
from grantha_contracts.rules import Authority
from grantha_voter import service
from grantha_voter.service import Voter
from services.voter.tests.witnesses import (
    NOON,
    PA,
    PAC,
    TIER_1,
    TIER_3,
    TIER_4,
    A,
    C,
    P,
    S,
    overridden,
    resolved,
    signed,
    with_tier,
    witness,
)
from tests.support.harness import Harness

REPLAY = ReplayRequested(service="voter", signature=signed())


@pytest.fixture
def voter(store):
    return Harness(store, Voter)


def merged(krithi_id, into, *, minute=0, version=2):
    event = new_event(KrithisMerged(krithi_id=krithi_id, version=version, into=into), "merge")
    return event.but(time=NOON + timedelta(minutes=minute))


def winners(outputs):
    return {each.krithi_id: each.proposal.vote.winner for each in outputs if hasattr(each, "proposal")}


def test_only_a_change_of_result_is_announced(voter):
    first = witness(TIER_1)
    assert [each.version for each in voter.give(resolved(first))] == [1]
    assert voter.give(resolved(first, version=2)) == []
    assert [each.version for each in voter.give(resolved(first, witness(TIER_4), version=3))] == [2]
    assert [each.version for each in voter.give(resolved(first, version=4))] == [3]


def test_a_late_older_membership_changes_nothing(voter):
    voter.give(resolved(witness(TIER_1), version=2))
    assert voter.give(resolved(witness(TIER_4, PA), version=1)) == []


def test_a_krithi_is_withdrawn_with_its_last_witness_and_returns_with_it(voter):
    only = witness(TIER_1)
    voter.give(resolved(only))
    assert voter.give(resolved(version=2)) == [ProposalWithdrawn(krithi_id="k", version=2)]
    assert winners(voter.give(resolved(only, version=3))) == {"k": (P, A, C)}


def test_nothing_revives_a_merged_krithi(voter):
    assert voter.give(merged("k", "heir")) == [
        ProposalWithdrawn(krithi_id="k", version=1, merged_into="heir")
    ]
    assert voter.give(resolved(witness(TIER_1))) == []
    assert voter.give(overridden((P, S)), REPLAY) == []


def test_a_redirect_follows_the_latest_merge_in_any_order(voter):
    assert voter.give(merged("k", "last", version=3))[0].merged_into == "last"
    assert voter.give(merged("k", "first", version=2)) == []


def test_an_override_holds_through_new_witnesses_until_it_is_withdrawn(voter):
    first = witness(TIER_1)
    assert voter.give(overridden((P, A))) == []
    assert winners(voter.give(resolved(first))) == {"k": (P, A)}
    assert winners(voter.give(resolved(first, witness(TIER_3), version=2))) == {"k": (P, A)}
    assert winners(voter.give(overridden(None, minute=2))) == {"k": (P, A, C)}
    assert voter.give(overridden((P, S), minute=1)) == []


@pytest.mark.parametrize("seed", range(4))
def test_an_override_follows_its_krithi_through_merges_in_any_order(voter, seed):
    inputs = [
        overridden((P, A), krithi_id="old"),
        merged("old", "between"),
        merged("between", "k"),
        merged("old", "k", version=3),
        resolved(witness(TIER_1)),
    ]
    random.Random(seed).shuffle(inputs)
    assert winners([output for each in inputs for output in voter.give(each)]) == {"k": (P, A)}


def test_only_a_withdrawal_after_the_merge_undoes_an_inherited_override(voter):
    voter.give(resolved(witness(TIER_1)), overridden((P, A), 1, "old"), overridden(None, 2))
    assert winners(voter.give(merged("old", "k", minute=3))) == {"k": (P, A)}
    assert winners(voter.give(overridden(None, 4))) == {"k": (P, A, C)}


def test_new_rules_are_announced_only_for_the_krithis_that_they_change(voter):
    voter.give(resolved(witness(TIER_1), krithi_id="untouched"), resolved(witness(TIER_4)))
    rules = with_tier(TIER_4, 2)
    (vote,) = voter.give(RulesChanged(rules=rules, signature=signed(2)))
    assert (vote.krithi_id, vote.proposal.vote.confidence) == ("k", "MEDIUM")
    assert vote.proposal.rules_version == rules.version
    assert voter.give(RulesChanged(rules=with_tier(TIER_4, 5), signature=signed(1))) == []


def test_new_rules_have_only_the_krithis_of_the_sources_that_they_name_voted_on(voter, monkeypatch):
    voter.give(resolved(witness(TIER_1), krithi_id="untouched"), resolved(witness(TIER_4)))
    propose, asked = service.propose, []
    monkeypatch.setattr(service, "propose", lambda *given: asked.append(given[0].key) or propose(*given))
    voter.give(RulesChanged(rules=with_tier("new.example", 1), signature=signed(1)))
    assert asked == []
    voter.give(RulesChanged(rules=with_tier(TIER_4, 2), signature=signed(2)))
    assert asked == ["k"]


def test_no_change_of_rules_leaves_anything_for_a_replay(voter):
    chance, names = random.Random(35), [TIER_1, TIER_3, TIER_4, "new.example"]
    groups = [*combinations(names, 2), *zip(names)]
    voter.give(
        *(resolved(*map(witness, group, (PAC, PA)), krithi_id=f"k{at}") for at, group in enumerate(groups))
    )
    rules, announced = packaged_rules(), 0
    for turn in range(25):
        changes = []
        for minute in range(2 * turn, 2 * turn + chance.randint(1, 2)):
            source = rules.source(chance.choice(names))
            others = [each for each in rules.sources if each.name != source.name]
            ranked = Authority(sources=tuple(chance.sample(names, chance.randint(1, 2))))
            rules = rules.but(
                **chance.choice(
                    [
                        {"sources": (*others, source.but(tier=chance.randint(1, 5)))},
                        {"sources": (*others, source.but(public=chance.choice([(), ("lyric",)])))},
                        {"sources": tuple(others)},
                        {"authority": (ranked, *rules.authority[:2])},
                        {"authority": rules.authority[::-1]},
                        {"grades": rules.grades.but(gold=chance.randint(80, 100))},
                    ]
                )
            )
            changes.append(RulesChanged(rules=rules, signature=signed(minute)))
        announced += len(voter.give(*changes))
        assert voter.give(REPLAY) == []
    assert announced > 25


def test_a_replay_applies_todays_code_to_the_krithis_of_its_documents(voter, monkeypatch):
    named = witness(TIER_1)
    voter.give(resolved(named), resolved(witness(TIER_1), krithi_id="other"))
    propose = service.propose
    monkeypatch.setattr(service, "propose", lambda *given: propose(*given).but(entity_resolution="LOW"))
    assert [each.krithi_id for each in voter.give(REPLAY.but(document_ids=(named.document_id,)))] == ["k"]
    assert [each.krithi_id for each in voter.give(REPLAY)] == ["other"]
    assert voter.give(REPLAY) == []


def test_its_whole_state_comes_back_from_its_history(voter):
    first, second = witness(TIER_4), witness(TIER_3)
    voter.give(
        resolved(first, second), resolved(second, krithi_id="old"), overridden((P, S), krithi_id="old")
    )
    voter.give(RulesChanged(rules=with_tier(TIER_4, 2), signature=signed()))
    (last,) = (each for each in voter.give(merged("old", "k")) if each.krithi_id == "k")
    voter.rebuild(lambda history: random.Random(1).sample(history * 2, 2 * len(history)))
    assert voter.give(REPLAY) == []
    (vote,) = voter.give(resolved(first, second, witness(TIER_3), version=2))
    assert (vote.version, vote.proposal.vote.winner) == (last.version + 1, (P, S))
    assert vote.proposal.composition.witnesses[0].source_tier == 2


@pytest.mark.parametrize("step", [1, -1])
def test_an_inherited_override_goes_back_when_the_merge_is_undone(voter, step):
    first, second = witness(TIER_4), witness(TIER_3)
    voter.give(
        resolved(second, krithi_id="old"), overridden((P, S), krithi_id="old"), resolved(first, second)
    )
    voter.give(merged("old", "k"))
    parted = [resolved(first, version=2), resolved(second, krithi_id="old", version=3)][::step]
    votes = {vote.krithi_id: vote.proposal.vote.outcome for each in parted for vote in voter.give(each)}
    assert votes == {"k": "single-source", "old": "override"}
