import random

import pytest

from grantha_carnatic.text.transliteration import SCHEMES, transliterate
from services.voter.tests.witnesses import (
    BLOG,
    PA,
    PAC,
    PACC,
    PALLAVI,
    TIER_1,
    TIER_4,
    A,
    P,
    proposed,
    witness,
)


def apparatus(base, *others, language="sa"):
    """Of texts of an anupallavi, as (lemma, variant, ...)."""
    witnesses = [
        witness(source, [(P, PALLAVI), (A, text)], language=language)
        for source, text in zip([TIER_1, TIER_4, BLOG], [base, *others], strict=False)
    ]
    return [
        (entry.lemma.text, *(each.text for each in entry.variants))
        for entry in proposed(*witnesses).apparatus
    ]


@pytest.mark.parametrize(
    ("base", "other"),
    [
        ("bhūtādi saṁsevita caraṇaṁ", "Bhoothaadi Samsevitha Charanam"),
        ("bhūtādisaṁsevitacaraṇaṁ", "bhUtAdi-saMsEvita\ncaraNam ||"),
        ("śaṅkaraṁ kṛṣṇaṁ namaḥ", "shamkaram krishnan nama:"),
        ("mā ammā gati ani", "mA(y)ammA gati(y)ani"),
        ("vighna vāraṇaṁ", "vighna vAraNam (vAtApi)"),
        ("vighna vāraṇaṁ", "vighna vAraNam vAtApi"),
        ("vighna vāraṇaṁ vātāpi gaṇapatiṁ", "vighna vAraNam"),
        ("kanulu kāvalenayya", "kannulu kAvalenayyA"),
        ("nādopāsanace parameśvara", "nAda upAsanacE parama-ISvara"),
        ("bhaje’haṁ sadguruṁ", "bhajE(a)ham sat gurum"),
        ("satataṁ nāmarūpa daiva", "satatam naama roopa deiva"),
        ("dakṣiṇāmūrte aparokṣa", "Dakshinaamoorthee Aparooksha"),
        ("jagatyāḥ cidānanda hṛdaye", "Jagatyaahah Chithaananda Hradhayee"),
        ("pūrvastha yajña azhaippōrkku", "pU\nrvastha yagjnya azhaipporrkku"),
        ("hṛdaye mama vasa", "hRdayE mama (vAtApi) vasa"),
    ],
)
def test_spelling_spacing_and_refrain_cues_are_no_difference(base, other):
    assert apparatus(base, other) == []


@pytest.mark.parametrize(
    ("base", "other", "entries"),
    [
        ("pūjitaṁ trikoṇa madhyagataṁ", "pUjitam tribhuvana madhya gatam", [("trikoṇa", "tribhuvana")]),
        ("dikkula pogaḍa akkara", "dikkulu pogaDa akkara", [("dikkula", "dikkulu")]),
        ("sura bāla gopāla", "sura pAla gOpAla", [("bāla", "pAla")]),
        ("bhūta bhautika prapañca bharaṇaṁ", "bhUta prapanca bharaNam", [("bhautika", "")]),
        ("viśva kāraṇaṁ vighna vāraṇaṁ", "viSva kAraNam sadA vighna vAraNam", [("", "sadA")]),
        ("viśva kāraṇaṁ", "SrI viSva kAraNam bhajE", [("", "SrI"), ("", "bhajE")]),
        ("nāgaliṅgaṁ bhaje", "nAga linga bhajE", [("nāgaliṅgaṁ", "nAga linga")]),
        ("vare sadaye lalite śive", "varE hRdayE sadayE lalitE SivE", [("", "hRdayE")]),
        (
            "bhaktajanādisamūhavaibhavasvabhāvasakalakāryārthasiddhidaṁ",
            "bhakta janAdi samUha vaibhava prabhAva sakala kAryArtha siddhidam",
            [("…svabhāva…", "prabhAva")],
        ),
        ("guruguha karaṇe sadāśive", "guru guha caraNE sadA SivE", [("karaṇe", "caraNE")]),
    ],
)
def test_a_real_difference_is_reported_in_the_printed_words(base, other, entries):
    assert apparatus(base, other) == entries


def test_an_entry_says_who_has_each_reading_and_groups_those_that_only_spell_it_differently():
    book, site, blog, other = (
        witness(source, [*PA[:1], (A, text)])
        for source, text in [
            (TIER_1, "purā trikoṇa madhyagataṁ"),
            (TIER_4, "purA tribhuvana madhyagatam"),
            (BLOG, "पुरा त्रिभुवन मध्यगतं"),
            ("one.example", "Puraa Thrikona Madhyagatham"),
        ]
    )
    (entry,) = proposed(book, site, blog, other).apparatus
    assert (entry.section_order, entry.lemma.witness_ids) == (2, (book.id, other.id))
    assert [(each.text, each.witness_ids) for each in entry.variants] == [("tribhuvana", (site.id, blog.id))]


def test_added_words_are_placed_by_the_word_that_they_follow():
    (entry,) = proposed(
        witness(TIER_1, [(P, "rāma nannu brova")]), witness(BLOG, [(P, "rAma ika nannu brOva")])
    ).apparatus
    assert (entry.after, entry.variants[0].text) == ("rāma", "ika")


def test_voicing_is_spelling_in_tamil_and_telugu():
    assert apparatus("nīve kāni palku", "nIvEgAni balku", language="te") == []
    assert apparatus("tāyē yacōtā untan", "tAyE yaSOdA undan", language="ta") == []


def test_a_whole_missing_section_is_left_to_the_vote():
    assert proposed(witness(TIER_1, PAC), witness(TIER_4, PA)).apparatus == ()


@pytest.mark.parametrize("seed", range(40))
def test_one_text_in_any_script_has_no_differences_until_a_word_is_changed(seed):
    chance = random.Random(seed)
    script = chance.choice(["devanagari", "tamil", "telugu", "kannada", "malayalam"])

    def collated(sections):
        written = [(kind, transliterate(text, SCHEMES["iast"], script)) for kind, text in sections]
        return proposed(witness(TIER_1, PACC), witness(BLOG, written, script=script)).apparatus

    assert collated(PACC) == ()
    index = chance.randrange(len(PACC))
    kind, text = PACC[index]
    word = chance.choice(text.split())
    (entry,) = collated([*PACC[:index], (kind, text.replace(word, "lolajihve", 1)), *PACC[index + 1 :]])
    assert entry.section_order == index + 1
    assert word in entry.lemma.text
    assert transliterate("lolajihve", SCHEMES["iast"], script) in entry.variants[0].text


def test_a_very_long_section_is_still_collated():
    words = random.Random(1).choices(" ".join(text for _, text in PACC).split(), k=1500)
    assert apparatus(" ".join([*words, "rāma", *words]), " ".join([*words, "sītā", *words])) == [
        ("rāma", "sītā")
    ]


@pytest.mark.parametrize(
    ("other", "entries"),
    [
        ("bhūtādi saṁsevita caraṇaṁ kamalāmbā", []),
        ("bhūta ādi saṁsevita caraṇam kamala ambā", []),
        ("bhutādi saṁsevita caraṇaṁ kamalāmbā", [("bhūtādi", "bhutādi")]),
        ("būtādi saṁsevita caranaṁ kamalāmbā", [("bhūtādi", "būtādi"), ("caraṇaṁ", "caranaṁ")]),
        ("bhoothadi samsevitha charanam kamalamba", []),
    ],
)
def test_exact_spellings_differ_in_length_aspiration_and_retroflexion_too(other, entries):
    assert apparatus("bhūtādi saṁsevita caraṇaṁ kamalāmbā", other) == entries


def test_a_casual_spelling_takes_no_side_on_the_length_of_a_vowel():
    texts = {TIER_1: "vātāpi gaṇapatiṁ", TIER_4: "वातापि गणपतीं", BLOG: "vaathaapi ganapathim"}
    book, site, _ = witnesses = [witness(source, [(P, text)]) for source, text in texts.items()]
    (entry,) = proposed(*witnesses).apparatus
    assert (entry.lemma.witness_ids, entry.variants[0].witness_ids) == ((book.id,), (site.id,))


@pytest.mark.parametrize(
    ("joined", "apart"),
    [
        ("murāri pramukhādyupāsitaṁ", "murāri pramukha ādi upāsitaṁ"),
        ("vāmakara vidhṛtekṣu daṇḍaṁ", "vāma kara vidhṛta ikṣu daṇḍaṁ"),
        ("catvāri vāgātmakaṁ praṇava", "catvāri vāk ātmakaṁ praṇava"),
        ("karāmbuja pāśa bhūtākāraṁ", "kara ambuja pāśa bhūta ākāraṁ"),
        ("gaṇapatiṁ bhaje’haṁ vāraṇāsyaṁ", "gaṇapatiṁ bhaje ahaṁ vāraṇa āsyaṁ"),
        ("pāhi jagannātha saccidānanda", "pāhi jagat nātha sat cit ānanda"),
        ("sadā sādhvīśvara madhvari pāhi", "sadā sādhvī īśvara madhu ari pāhi"),
    ],
)
def test_sandhi_makes_no_entry(joined, apart):
    assert apparatus(joined, apart) == apparatus(apart, joined) == []
