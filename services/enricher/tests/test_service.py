import pytest

from grantha_carnatic.text.generating import Generated
from grantha_contracts.events.judgements import TempleDefined
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_contracts.lore import Temple
from grantha_enricher import service
from grantha_enricher.service import Enricher
from services.voter.tests.witnesses import PA, TIER_1, TIER_4, proposed, signed, witness
from tests.support.harness import Harness

REPLAY = ReplayRequested(service="enricher", signature=signed())


@pytest.fixture
def enricher(store):
    return Harness(store, Enricher)


def voted(*witnesses, version=1, krithi_id="k"):
    return StructureVoted(krithi_id=krithi_id, version=version, proposal=proposed(*witnesses))


def test_only_a_change_of_enrichment_is_announced(enricher):
    first = witness(TIER_1)
    (enriched,) = enricher.give(voted(first))
    assert (enriched.version, len(enriched.lyric_variants)) == (1, 5)
    assert enricher.give(voted(first, witness(TIER_4), version=2)) == []
    (enriched,) = enricher.give(voted(witness(TIER_1, PA), version=3))
    assert (enriched.version, len(enriched.lyric_variants[0].sections)) == (2, 2)


def test_a_withdrawn_proposal_loses_its_enrichment_and_a_late_vote_does_not_bring_it_back(enricher):
    enricher.give(voted(witness(TIER_1)))
    assert enricher.give(ProposalWithdrawn(krithi_id="k", version=3)) == [
        KrithiEnriched(krithi_id="k", version=2)
    ]
    assert enricher.give(voted(witness(TIER_1), version=2)) == []


def test_a_krithi_that_was_never_enriched_is_withdrawn_in_silence(enricher):
    assert enricher.give(ProposalWithdrawn(krithi_id="k", version=1, merged_into="other")) == []


def test_a_replay_applies_todays_code_to_the_krithis_of_its_documents(enricher, monkeypatch):
    named = witness(TIER_1)
    enricher.give(voted(named), voted(witness(TIER_1), krithi_id="other"))
    monkeypatch.setattr(service, "generate_scripts", lambda *_: Generated(notes=("new",)))
    assert [each.krithi_id for each in enricher.give(REPLAY.but(document_ids=(named.document_id,)))] == ["k"]
    assert [each.krithi_id for each in enricher.give(REPLAY)] == ["other"]


def test_a_new_temple_makes_no_script_again_unless_it_is_a_krithis(enricher, monkeypatch):
    enricher.give(voted(witness(TIER_1)))
    monkeypatch.delattr(service, "generate_scripts")
    assert enricher.give(TempleDefined(temple=Temple(id="new", name="New"), signature=signed())) == []


def test_after_a_restore_a_replay_changes_nothing_and_versions_go_on(enricher):
    enricher.give(voted(witness(TIER_1, PA)))
    enricher.give(voted(witness(TIER_1), version=2))
    enricher.rebuild()
    assert enricher.give(REPLAY) == []
    assert [each.version for each in enricher.give(voted(witness(TIER_4), version=3))] == [3]
