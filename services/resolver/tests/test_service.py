import pytest

from grantha_carnatic.names.reference import Reference
from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged, KrithiSplit
from grantha_contracts.identity import Entity
from grantha_resolver import matching, profile
from services.resolver.tests.makers import (
    NAGUMOMU,
    SAMAJA,
    VATAPI,
    VATAPI_CASUAL,
    VATAPI_DEVANAGARI,
    defined,
    extracted,
    judged,
    replay,
    withdrawn,
)


def kinds(outputs):
    return [type(output) for output in outputs]


def test_a_second_witness_joins_the_krithi_and_the_match_says_why(catalogue):
    (first,) = catalogue.give(extracted("a"))
    (second,) = catalogue.give(extracted("b", VATAPI_DEVANAGARI, tier=1))
    assert second.krithi_id == first.krithi_id
    assert [witness.id for witness in second.witnesses] == ["b", "a"]
    assert second.witnesses[0].composer.entity.id == "muthuswami-dikshitar"
    assert second.matches[0].reasons[0] == "one lyric"


def test_what_changes_nothing_says_nothing(catalogue):
    catalogue.give(extracted("a", version=2), extracted("b", NAGUMOMU))
    assert catalogue.give(extracted("a", version=3)) == []
    assert catalogue.give(extracted("a", SAMAJA, version=1), withdrawn("a", 2)) == []
    assert catalogue.give(replay()) == []


def test_a_withdrawal_that_overtakes_its_witness_holds(catalogue):
    assert catalogue.give(withdrawn("a")) == []
    assert catalogue.give(extracted("a")) == []


def test_a_krithi_whose_only_witness_vanishes_and_returns_keeps_its_id(catalogue):
    (first,) = catalogue.give(extracted("a"))
    (gone,) = catalogue.give(withdrawn("a"))
    catalogue.rebuild()
    (back,) = catalogue.give(extracted("a", version=3))
    assert gone.witnesses == ()
    assert first.krithi_id == gone.krithi_id == back.krithi_id


def test_a_witness_that_returns_to_a_live_krithi_redirects_its_old_one(catalogue):
    (old,) = catalogue.give(extracted("a", tier=1))
    catalogue.give(withdrawn("a"))
    (live,) = catalogue.give(extracted("b", SAMAJA))
    catalogue.give(extracted("a", SAMAJA, tier=1, version=3))
    assert catalogue.redirects == {old.krithi_id: live.krithi_id}


@pytest.mark.parametrize("batches", [[[0, 1]], [[0], [1]], [[1], [0]]])
def test_a_krithi_keeps_its_id_when_its_witness_moves_to_another_page(catalogue, batches):
    (before,) = catalogue.give(extracted("a"))
    for batch in batches:
        catalogue.give(*([extracted("b"), withdrawn("a")][n] for n in batch))
    assert list(catalogue.last) == [catalogue.of("b").krithi_id] == [before.krithi_id]


def test_a_withdrawn_krithi_does_not_pass_to_a_witness_judged_different(catalogue):
    catalogue.give(extracted("a"), extracted("b"), judged("a", "different", "b"))
    (gone,) = catalogue.give(withdrawn("a"))
    assert gone.witnesses == ()


def test_redirects_follow_their_target_so_that_there_are_no_chains(catalogue):
    catalogue.give(extracted("a", tier=1), extracted("b", NAGUMOMU), extracted("c", SAMAJA))
    catalogue.give(extracted("d"), extracted("e"))
    a, b, c = (catalogue.of(name).krithi_id for name in "abc")
    assert kinds(catalogue.give(judged("b", "same", "c"))) == [KrithiResolved, KrithisMerged]
    assert catalogue.redirects == {c: b}
    catalogue.rebuild()
    catalogue.give(judged("a", "same", "c"))
    assert catalogue.redirects == {c: a, b: a}


def test_a_split_leaves_the_id_with_most_witnesses_and_revives_a_merged_one(catalogue):
    catalogue.give(extracted("a"), extracted("b"), extracted("c", NAGUMOMU))
    kept, merged = catalogue.of("a").krithi_id, catalogue.of("c").krithi_id
    catalogue.give(judged("a", "same", "c"))
    outputs = catalogue.give(judged("a", "unsure", "c"))
    (split,) = [output for output in outputs if isinstance(output, KrithiSplit)]
    assert (split.krithi_id, split.into) == (kept, (catalogue.of("c").krithi_id,))
    assert catalogue.of("c").krithi_id == merged


def test_a_witness_that_is_read_anew_as_another_work_moves_and_both_ids_hold(catalogue):
    catalogue.give(extracted("a", tier=1), extracted("b"), extracted("c", NAGUMOMU))
    before = [catalogue.of(name).krithi_id for name in "bc"]
    catalogue.give(extracted("a", NAGUMOMU, tier=1, version=2))
    assert catalogue.groups == ["ac", "b"]
    assert [catalogue.of(name).krithi_id for name in "bc"] == before


def test_a_later_witness_cannot_bridge_what_a_curator_parted(catalogue):
    catalogue.give(extracted("a"), extracted("b", VATAPI_CASUAL), judged("a", "different", "b"))
    catalogue.give(extracted("c", VATAPI_CASUAL))
    assert catalogue.groups == ["a", "bc"]
    assert not any(krithi.possible_duplicates for krithi in catalogue.krithis)


def test_of_judgements_that_contradict_each_other_the_latest_hold(catalogue):
    catalogue.give(extracted("a"), extracted("b", NAGUMOMU), extracted("c", SAMAJA))
    catalogue.give(judged("a", "same", "b"), judged("b", "same", "c"), judged("a", "different", "c"))
    assert catalogue.groups == ["a", "bc"]
    catalogue.give(judged("a", "same", "b"))
    assert catalogue.groups == ["ab", "c"]


@pytest.mark.parametrize(
    ("closing", "groups"),
    [
        (judged("a", "same", "b"), ["ab"]),
        (judged("a", "different", "b"), ["a", "b"]),
        (withdrawn("b"), ["a"]),
        (extracted("b", SAMAJA, version=2), ["a", "b"]),
        (defined("Tyagaraja", Reference().entity("composer", "muthuswami-dikshitar")), ["ab"]),
    ],
)
def test_a_possible_duplicate_stands_on_both_krithis_until_it_is_settled(catalogue, closing, groups):
    catalogue.give(extracted("a"))
    catalogue.give(extracted("b", composer="Tyagaraja"))
    assert [len(krithi.possible_duplicates) for krithi in catalogue.krithis] == [1, 1]
    catalogue.give(closing)
    assert catalogue.groups == groups
    assert not any(krithi.possible_duplicates for krithi in catalogue.krithis)


def test_defining_a_name_resolves_every_witness_that_waits_for_it_and_no_other(catalogue):
    catalogue.give(
        extracted("a", ragas=["Sumanasam"]),
        extracted("b", SAMAJA, ragas=["sumanasa"]),
        extracted("c", NAGUMOMU),
    )
    assert len({catalogue.of(name).witnesses[0].ragas[0].key for name in "ab"}) == 1
    sumanasam = Entity(kind="raga", id="sumanasam", name="Sumanasam", mela=69)
    outputs = catalogue.give(defined("Sumanasam", sumanasam))
    assert [output.witnesses[0].ragas[0].entity for output in outputs] == [sumanasam, sumanasam]


def test_a_replay_applies_new_rules_to_the_documents_that_it_names(catalogue, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(profile, "_lyric_key", lambda record: "")
        catalogue.give(*(extracted(n, lyric) for n, lyric in zip("abcd", [VATAPI, SAMAJA] * 2, strict=True)))
    catalogue.give(replay("a", "c"))
    assert catalogue.groups == ["ac", "b", "d"]
    catalogue.give(replay())
    assert catalogue.groups == ["ac", "bd"]
    monkeypatch.setattr(matching, "_RULES", ())
    catalogue.give(replay())
    assert catalogue.groups == ["a", "b", "c", "d"]


@pytest.mark.parametrize("better", "ab")
def test_undoing_a_merge_gives_each_id_to_its_own_work_however_they_have_grown(catalogue, better):
    catalogue.give(
        extracted("a", tier=3 - (better == "a")), extracted("b", NAGUMOMU, tier=3 - (better == "b"))
    )
    ids = [catalogue.of(name).krithi_id for name in "ab"]
    catalogue.give(judged("a", "same", "b"))
    lyric = NAGUMOMU if better == "a" else VATAPI
    catalogue.give(extracted("x", lyric, tier=1), extracted("y", lyric))
    catalogue.rebuild()
    catalogue.give(judged("a", "different", "b"))
    assert ([catalogue.of(name).krithi_id for name in "ab"], catalogue.redirects) == (ids, {})


def test_undoing_the_later_of_two_merges_leaves_the_earlier(catalogue):
    catalogue.give(extracted("a", tier=1), extracted("d"), extracted("e"))
    catalogue.give(extracted("b", NAGUMOMU, tier=2), extracted("c", SAMAJA))
    a, b, c = (catalogue.of(name).krithi_id for name in "abc")
    catalogue.give(judged("b", "same", "c"))
    catalogue.give(judged("a", "same", "b"))
    catalogue.give(judged("a", "different", "b"))
    assert (catalogue.of("c").krithi_id, catalogue.of("a").krithi_id, catalogue.redirects) == (b, a, {c: b})
