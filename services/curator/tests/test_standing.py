"""From proposals and decisions to the canon."""

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.text.generating import EditedText, generate_scripts
from grantha_contracts.composition import AttestedMeaning, Attribution, FieldAttestation, PrintedName
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn
from grantha_contracts.identity import Entity
from grantha_contracts.record import Section
from grantha_contracts.rules import Source
from grantha_contracts.standing import Change
from tests.support.builders import LINES, composition, signature, variant, voted, witness_ref

BLOG = {"witnesses": (witness_ref(tier=5),)}
RETITLED = Change(field="title", value="Vatapi")


def test_a_sound_tier_1_proposal_is_published_with_its_rule_and_only_once(desk):
    assert desk.give(voted()) == ["ReviewAccepted", "CanonPublished"]
    approval = desk.canon["k1"].approval
    assert (approval.rule, approval.rules_version) == ("tier 1 above 85", packaged_rules().version)
    assert desk.give(voted(2)) == []


def test_an_older_proposal_that_arrives_late_changes_nothing(desk):
    desk.give(voted(2, title="newer"))
    assert desk.give(voted(1, title="older")) == []


def test_what_a_rule_approved_is_judged_anew_and_revisions_have_no_gaps(desk):
    desk.give(voted())
    assert desk.give(voted(2, title="vātāpi")) == ["ReviewAccepted", "CanonPublished"]
    assert desk.give(voted(3, vote="LOW", title="doubtful")) == ["ReviewRequested"]
    assert (desk.standing.state, desk.published.title) == ("published", "vātāpi")
    assert [each.after for each in desk.standing.review.differences] == ["doubtful"]
    assert desk.give(voted(4)) == ["ReviewAccepted", "CanonPublished"]
    assert desk.give(ProposalWithdrawn(krithi_id="k1", version=5)) == ["StandingChanged", "CanonWithdrawn"]
    assert desk.canon["k1"].revision == 4


def test_accepted_and_published_are_separate_states(desk):
    assert desk.give(voted(**BLOG)) == ["ReviewRequested"]
    assert desk.decide("accept", publish=False) == ["ReviewAccepted"]
    assert desk.decide("publish") == ["StandingChanged", "CanonPublished"]
    assert desk.decide("withdraw") == ["StandingChanged", "CanonWithdrawn"]
    assert desk.standing.state == "accepted"


def test_a_change_to_what_a_person_accepted_opens_a_review_that_lapses_if_it_is_undone(desk):
    desk.give(voted(**BLOG))
    desk.decide("accept")
    assert desk.give(voted(2, title="other", **BLOG)) == ["ReviewRequested"]
    assert [(d.field, d.after) for d in desk.standing.review.differences] == [("title", "other")]
    assert desk.give(voted(3, **BLOG)) == ["StandingChanged"]
    assert (desk.standing.review, desk.canon["k1"].revision) == (None, 1)


def test_the_names_that_witnesses_print_join_an_accepted_record_without_a_review(desk):
    desk.give(voted(**BLOG))
    desk.decide("accept")
    said = (FieldAttestation(field="tala", witness_id=witness_ref().id, names=(PrintedName(printed="Adi"),)),)
    desk.give(voted(2, attestations=said, **BLOG))
    assert (desk.standing.review, desk.published.attestations) == (None, said)


def test_a_rule_publishes_no_unknown_name_from_a_weaker_source(desk):
    book, blog = witness_ref(), witness_ref(tier=5).but(id="blog", source_name="blog.example")
    known, unknown = PrintedName(printed="tODi", id="todi", name="Todi"), PrintedName(printed="click here")
    said = [
        FieldAttestation(field="ragas", witness_id=blog.id, names=(known,)),
        FieldAttestation(field="tala", witness_id=blog.id, names=(unknown,)),
    ]
    desk.give(voted(witnesses=(book, blog), attestations=tuple(said)))
    assert (desk.standing.review, desk.published.attestations) == (None, (said[0],))


def test_a_rejected_change_keeps_the_canon_and_is_not_asked_again(desk):
    desk.give(voted(**BLOG))
    desk.decide("accept")
    desk.give(ProposalWithdrawn(krithi_id="k1", version=2))
    assert desk.standing.review.kind == "withdrawal"
    assert desk.decide("reject") == ["ReviewRejected"]
    assert desk.give(ProposalWithdrawn(krithi_id="k1", version=3)) == []
    assert desk.standing.state == "published"


def test_no_rule_approves_what_a_person_rejected(desk):
    desk.give(voted())
    assert desk.decide("reject") == ["ReviewRejected", "CanonWithdrawn"]
    assert desk.give(voted(2)) == []
    assert desk.give(voted(3, title="corrected")) == ["ReviewRequested"]


def test_a_decision_on_a_version_that_has_changed_is_refused(desk):
    desk.give(voted(**BLOG))
    desk.give(voted(2, title="changed unseen", **BLOG))
    assert desk.decide("accept", seen_version=1) == ["DecisionRefused"]
    assert desk.said[0].stale


def test_publishing_is_refused_until_the_composer_is_resolved(desk):
    desk.give(voted(composer="Someone", composer_id=None))
    desk.decide("accept")
    assert desk.said[0].reasons == ("it can't be published: the composer Someone is not resolved",)
    entity = Entity(kind="composer", id="tyagaraja", name="Tyagaraja")
    desk.decide("edit", Change(field="composer", value="Tyagaraja", entity=entity))
    desk.decide("accept")
    assert desk.published.composer_id == "tyagaraja"
    assert desk.published.provenance["composer"].curator == "curator"


def test_an_edit_outlives_a_new_proposal_and_follows_its_text_until_reverted(desk):
    desk.give(voted())
    change = Change(field="text", value="bhūtādi mended caraṇaṁ", section_order=2, script="latin")
    assert desk.decide("edit", change) == ["StandingChanged", "CanonPublished"]
    three = tuple(Section(type="CHARANAM", order=n) for n in (1, 2, 3))
    assert desk.give(voted(2, sections=three, lyric_variants=(variant(("found", *LINES)),))) == [
        "ReviewRequested"
    ]
    desk.decide("accept")
    assert [text.text for text in desk.published.lyric_variants[0].sections] == [
        "found",
        LINES[0],
        change.value,
    ]
    desk.decide("edit", change.but(revert=True))
    assert desk.published.lyric_variants[0].sections[2].text == LINES[1]


@pytest.mark.parametrize(
    "change",
    [
        Change(field="title", value="  "),
        Change(field="text", value="x", section_order=9, script="latin"),
        Change(field="text", value="x", section_order=1, script="tamil"),
        Change(field="tala", value=None, revert=True),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(desk, change):
    desk.give(voted())
    assert desk.decide("edit", RETITLED, change) == ["DecisionRefused"]


def test_a_merged_id_redirects_and_follows_its_target(desk):
    desk.give(voted())
    desk.give(ProposalWithdrawn(krithi_id="k1", version=2, merged_into="k2"))
    desk.give(ProposalWithdrawn(krithi_id="k1", version=3, merged_into="k3"))
    assert (desk.canon["k1"].into, desk.canon["k1"].revision) == ("k3", 3)


def test_the_merge_of_an_edited_krithi_waits_for_a_person_and_hands_on_the_edits(desk):
    desk.give(voted(), voted(krithi_id="k2"))
    desk.decide("edit", RETITLED)
    assert desk.give(ProposalWithdrawn(krithi_id="k1", version=2, merged_into="k2"))[-1] == "ReviewRequested"
    desk.decide("accept")
    assert (desk.canon["k1"].into, desk.canon["k2"].composition.title) == ("k2", "Vatapi")


def test_generated_text_and_text_that_does_not_fit_stay_out_of_the_canon(desk):
    misfit = variant(LINES[:1], script="telugu", fits=False)
    generated = variant(script="tamil", generated=True, primary=False)
    desk.give(voted(lyric_variants=(variant(), misfit)))
    assert desk.give(KrithiEnriched(krithi_id="k1", version=1, lyric_variants=(generated,))) == []
    assert [each.script for each in desk.published.lyric_variants] == ["latin"]
    desk.decide("accept-enrichment", seen_enrichment=1)
    assert [each.script for each in desk.published.lyric_variants if not each.generated] == ["latin"]
    assert "tamil" in [each.script for each in desk.published.lyric_variants]


def test_new_rules_judge_every_krithi_again(desk):
    desk.give(voted(score=90), voted(krithi_id="k2", score=99))
    (first, *rest) = packaged_rules().auto_approval
    stricter = packaged_rules().but(auto_approval=(first.but(above=95), *rest))
    desk.give(RulesChanged(rules=stricter, signature=signature()))
    assert [bool(each.standing.review) for each in desk.standings.values()] == [True, False]
    assert [each.revision for each in desk.canon.values()] == [1, 1]


def test_new_rights_reach_an_accepted_record_whose_proposal_has_lost_that_source(desk):
    desk.give(voted(**BLOG))
    desk.decide("accept")
    desk.give(voted(2, title="another", witnesses=(witness_ref(tier=4).but(id="w2", document_id="d2"),)))
    assert desk.standing.review and desk.published.lyric_variants
    private = Source(name=witness_ref(tier=5).source_name, tier=5, public=())
    rules = packaged_rules().but(sources=(*packaged_rules().sources, private))
    desk.give(RulesChanged(rules=rules, signature=signature()))
    assert desk.published.lyric_variants == ()


def test_a_decision_edits_the_lyric_only_if_it_changes_it(desk, monkeypatch):
    desk.give(voted(**BLOG))
    edition, made = desk.standing.edition, generate_scripts(composition(**BLOG))
    enriched = KrithiEnriched(
        krithi_id="k1", version=1, lyric_variants=made.variants, made_from=made.made_from
    )
    desk.give(enriched)
    with monkeypatch.context() as patch:
        patch.delattr(EditedText, "of")
        desk.decide("accept")
        desk.decide("edit", Change(field="deity", value="Rama"))
        desk.decide("accept-enrichment", seen_enrichment=1)
    assert (desk.standing.edition, desk.standing.enrichment.lyric_variants) == (edition, made.variants)
    desk.decide("edit", Change(field="text", section_order=1, value="rāma nannu brōvarā"))
    assert desk.standing.edition.title.startswith("rāma nannu")
    assert "ராம" in [each.sections[0].text[:3] for each in desk.standing.enrichment.lyric_variants]


def test_what_a_person_accepted_is_not_unpublished_by_a_stray_rejection(desk):
    desk.give(voted(**BLOG))
    desk.decide("accept")
    assert desk.decide("reject") == ["DecisionRefused"]


def test_a_form_is_one_of_the_known_and_a_title_is_one_line(desk):
    desk.give(voted())
    assert desk.decide("edit", Change(field="musicalForm", value="banana")) == ["DecisionRefused"]
    desk.decide("edit", Change(field="musicalForm", value="varNam"), Change(field="title", value="a\nb"))
    assert (desk.published.musical_form, desk.published.title) == ("VARNAM", "a b")


def test_an_edit_takes_away_the_reason_that_it_answers(desk):
    desk.give(voted(composer="Nobody", composer_id=None))
    assert "unpublishable" in desk.standing.review.causes
    composer = Entity(id="tyagaraja", kind="composer", name="Tyagaraja")
    desk.decide("edit", Change(field="composer", value=composer.name, entity=composer))
    assert "unpublishable" not in desk.standing.review.causes


@pytest.mark.parametrize(("action", "title"), [("accept", "doubtful"), ("reject", "approved")])
def test_a_person_decides_a_doubtful_change_to_what_a_rule_published(desk, action, title):
    desk.give(voted(title="approved"))
    desk.give(voted(2, vote="LOW", title="doubtful"))
    desk.decide(action)
    assert (desk.standing.state, desk.standing.review, desk.published.title) == ("published", None, title)


def test_what_a_rule_published_leaves_the_canon_with_its_witness(desk):
    desk.give(voted())
    blog = {"witnesses": (witness_ref("w2", 5),), "provenance": {"sections": Attribution(witness_id="w2")}}
    assert desk.give(voted(2, **blog)) == ["ReviewRequested", "CanonWithdrawn"]


MENDED = Change(field="text", value="bhūtādi saṁsevita caraṇam", section_order=2, script="latin")


def restructured(*lines):
    sections = tuple(Section(type="CHARANAM", order=n) for n in range(1, len(lines) + 1))
    return voted(2, sections=sections, lyric_variants=(variant(lines),))


def test_a_correction_follows_its_words_into_another_spelling_and_outlives_an_edit_of_its_old_number(desk):
    desk.give(voted())
    desk.decide("edit", MENDED)
    desk.give(restructured(LINES[0], "vAraNAsyam", "bhUtAdi samsEvita charaNam"))
    desk.decide("accept")
    desk.decide("edit", MENDED.but(value="vāraṇāsyaṁ"))
    assert [each.text for each in desk.published.lyric_variants[0].sections] == [
        LINES[0],
        "vāraṇāsyaṁ",
        MENDED.value,
    ]


def test_a_correction_whose_text_is_gone_lands_on_no_other_stanza_and_waits_until_it_is_reverted(desk):
    desk.give(voted())
    desk.decide("edit", MENDED)
    desk.give(restructured(LINES[0], "purā kumbha sambhava munivara"))
    assert desk.standing.review.causes == ("edited", "stranded-edit")
    assert desk.published.lyric_variants[0].sections[1].text == MENDED.value
    desk.decide("accept")
    assert desk.published.lyric_variants[0].sections[1].text == "purā kumbha sambhava munivara"
    assert "no section has the text “bhūtādi" in desk.standing.review.reasons[0]
    assert desk.decide("accept") == desk.decide("reject") == ["DecisionRefused"]
    desk.decide("edit", MENDED.but(revert=True))
    assert (desk.standing.review, desk.standing.edits) == (None, ())


def test_withdrawing_an_override_whose_section_was_filled_by_hand_does_not_block_accepting(desk):
    three = tuple(Section(type="CHARANAM", order=n) for n in (1, 2, 3))
    desk.give(voted(sections=three, lyric_variants=(variant(fits=False),), **BLOG))
    desk.decide("edit", MENDED.but(section_order=3, value="purā kumbha sambhava"))
    desk.give(voted(2, **BLOG))
    assert desk.decide("accept")[-1] == "CanonPublished"
    assert desk.standing.review.causes == ("stranded-edit",)


def scripts(desk):
    return {each.script: each for each in desk.published.lyric_variants}


def test_generated_scripts_follow_a_correction_and_a_change_of_source_and_a_stale_script_is_flagged(desk):
    devanagari = variant(("वातापि गणपतिं भजेऽहं", "भूतादि संसेवित चरणं"), script="devanagari")
    desk.give(voted(lyric_variants=(variant(), devanagari)))
    desk.give(
        KrithiEnriched(krithi_id="k1", version=1, lyric_variants=(variant(script="telugu", generated=True),))
    )
    desk.decide("accept-enrichment", seen_enrichment=1)
    desk.decide("edit", MENDED.but(value="bhūtādi saṁsevita śaraṇaṁ"))
    assert scripts(desk)["telugu"].sections[1].text == "భూతాది సంసేవిత శరణం"
    assert [each.disagrees_at for each in scripts(desk).values()][:2] == [(), (2,)]
    desk.decide("edit", MENDED.but(script="devanagari", value="भूतादि संसेवित शरणं"))
    assert scripts(desk)["devanagari"].disagrees_at == ()
    desk.give(voted(2, lyric_variants=(variant(("vātāpi gaṇapatiṁ śrī bhaje", LINES[1])),)))
    desk.decide("accept")
    assert scripts(desk)["telugu"].sections[0].text == "వాతాపి గణపతిం శ్రీ భజే"


def with_a_blogs(*lines, **changes):
    witnesses = witness_ref(), witness_ref("w2", 5)
    return voted(
        2, witnesses=witnesses, lyric_variants=(variant(), variant(lines, "w2", script="telugu")), **changes
    )


def test_a_weaker_text_joins_what_a_rule_approved_if_it_agrees_letter_for_letter(desk):
    desk.give(with_a_blogs("వాతాపి గణపతిం భజే హం", "భూతాదిసంసేవిత చరణమ్"))
    assert ([*scripts(desk)], desk.standing.review) == (["latin", "telugu"], None)


def test_any_other_waits_for_a_person_while_the_rest_is_published(desk):
    by_blog = Attribution(witness_id="w2")
    more = {
        "meanings": (AttestedMeaning(text="I worship him.", attribution=by_blog),),
        "temple": "Tiruvarur",
        "provenance": composition().provenance | {"temple": by_blog},
    }
    desk.give(with_a_blogs("వాతాపి గణపతిం భజే హం", "భుతాది సంసేవిత చరణం", **more))
    assert ([*scripts(desk)], desk.published.meanings, desk.published.temple) == (["latin"], (), None)
    assert desk.standing.review.reasons[0] == "no rule covers the Telugu text of tier5.example"
    desk.decide("accept")
    assert ([*scripts(desk)], desk.published.temple) == (["latin", "telugu"], "Tiruvarur")


def test_no_rule_publishes_a_raga_that_only_a_weaker_source_gives(desk):
    desk.give(
        with_a_blogs(*LINES, provenance=composition().provenance | {"ragas": Attribution(witness_id="w2")})
    )
    assert (desk.standing.state, desk.standing.review.reasons) == (
        "in_review",
        ("only a weaker source gives its ragas",),
    )


def test_an_edit_leaves_an_additions_reason_as_it_was(desk):
    desk.give(with_a_blogs("వాతాపి గణపతిం", "భుతాది సంసేవిత"))
    desk.decide("edit", RETITLED)
    assert desk.standing.review.reasons == ("no rule covers the Telugu text of tier5.example",)


def test_a_song_with_no_raga_and_no_composer_can_be_published_by_a_person(desk):
    desk.give(voted(composer=None, composer_id=None, ragas=(), entity_resolution="LOW"))
    assert desk.standing.review.causes == ("incomplete",)
    assert desk.decide("accept")[-1] == "CanonPublished"


def test_a_failed_check_keeps_a_krithi_from_its_lot_until_it_is_mended(desk):
    desk.give(voted(lyric_variants=(variant((LINES[0], f"{LINES[1]}\nwww.lyrics.example")),), **BLOG))
    assert (desk.standing.review.causes, desk.standing.review.lot) == (("tier", "check-address"), None)
    desk.decide("edit", MENDED)
    assert desk.standing.review.flaws == ()


def test_assurance_says_how_much_a_person_has_read(desk):
    desk.give(voted())
    desk.decide("edit", RETITLED)
    assert desk.canon["k1"].assurance == "rule"
    desk.give(with_a_blogs("వాతాపి గణపతిం భజే హం", "భూతాది సంసేవిత చరణం"))
    desk.decide("accept")
    assert (desk.canon["k1"].assurance, desk.canon["k1"].corroborated) == ("read", True)


def test_facts_from_newer_reference_tables_need_no_review(desk):
    desk.give(voted(**BLOG))
    desk.decide("accept")
    ragas = (composition().ragas[0].but(mela=29, looked_up={"mela": "Dunya"}),)
    desk.give(voted(2, ragas=ragas, **BLOG))
    assert (desk.standing.review, desk.published.ragas) == (None, ragas)
