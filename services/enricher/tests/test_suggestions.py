import json

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.editing import with_suggestions
from grantha_carnatic.names.temples import packaged_temples
from grantha_carnatic.text.transliteration import detect_scheme, transliterate_all
from grantha_contracts.composition import Attribution
from grantha_contracts.events.judgements import TempleDefined
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.voting import AdviceGiven, AdviceRequested, KrithiEnriched, StructureVoted
from grantha_contracts.lore import Lore, Temple
from grantha_enricher.deity import deity_of
from grantha_enricher.passages import passages_of
from grantha_enricher.service import Enricher
from grantha_enricher.suggestions import suggestions_for
from grantha_enricher.temple import Temples
from services.voter.tests.witnesses import TIER_1, proposed, witness
from tests.support.builders import composition, signature, variant, voted
from tests.support.gemini import serving_gemini
from tests.support.harness import Harness

TEMPLES = Temples(packaged_temples())
PLAIN = "sakala sura vinuta"


def fields(title, *sections, composer_id="muthuswami-dikshitar", **stated):
    provenance = dict.fromkeys(stated, Attribution(witness_id="w1"))
    lyric = (variant(sections or (title,)),)
    return {
        "title": title,
        "lyric_variants": lyric,
        "composer_id": composer_id,
        "provenance": provenance,
        **stated,
    }


def lore(*lyric, **more):
    return suggestions_for(composition(**fields(*lyric, **more)), TEMPLES) or Lore()


@pytest.mark.parametrize(
    ("title", "deity"),
    [
        ("kāmākṣi māṁ pāhi", "kamakshi"),
        ("bṛhadīśvaraṁ bhaja re", "brihadishvara"),
        ("bṛhadīśvarīṁ bhaja re", "brihannayaki"),
        ("akhilāṇḍeśvaryai namaste", "akhilandeshvari"),
        ("pārvatīpatiṁ praṇaumi", "shiva"),
        ("subrahmaṇyena rakṣito'ham", "subrahmanya"),
        ("Raama Nannu Brovara", "rama"),
        ("mādhava vinuta", None),
        ("brahma kaḍigina", None),
    ],
)
def test_a_title_names_its_deity_and_not_a_kinsman_or_a_worshipper(title, deity):
    found = lore(title).deity
    assert (found and found.id) == deity


@pytest.mark.parametrize(
    ("composer_id", "language", "title", "lyric", "deity"),
    [
        ("kabir", "sa", "sadānanda", ["sadānanda rūpa"], None),
        ("kabir", "sa", "sarvaṁ brahmamayam", ["sarvaṁ brahmamayam"], None),
        ("kabir", "sa", "śrī harē", ["śrī harē mām pāhi"], "vishnu"),
        ("kabir", "sa", "ambā śāradē", ["ambā śāradē pāhi"], "sarasvati"),
        ("kabir", "sa", "gaurī dēvi", ["gaurī dēvi tanayam smarāmi"], None),
        ("kabir", "sa", "hari hara", ["hari hara vinuta pāhi"], None),
        ("kabir", "te", "vāni jōli", ["vāni jōli valadu celi"], None),
        ("tyagaraja", "te", "daya lēdā", ["daya lēdā nannu brōva"], None),
        ("tyagaraja", "te", "daya lēdā", ["daya lēdā nannu brōvavamma"], None),
        ("tyagaraja", "te", "daya lēdā", ["daya lēdā sadāśiva dīnanātha", "nīlakaṇṭha nannu brōva"], "shiva"),
        ("tyagaraja", "te", "daya lēdā", ["daya lēdā kṛṣṇa", "rāma nannu brōva"], "krishna"),
        ("tyagaraja", "te", "guruvaruni", ["guruvaruni golicedanu", "rāma nāmamu nērpina"], None),
    ],
)
def test_a_name_counts_only_where_it_is_of_the_one_who_is_sung(composer_id, language, title, lyric, deity):
    song = composition(
        title=title, composer_id=composer_id, lyric_variants=(variant(lyric).but(language=language),)
    )
    found = deity_of(song, passages_of(song))
    assert (found and found.id) == deity


@pytest.mark.parametrize("script", ["latin", "devanagari", "tamil", "telugu", "kannada", "malayalam"])
def test_a_form_is_found_in_any_script_under_its_parent_with_the_words_that_decided(script):
    text = "śrī kāmākṣi kāñcīpura vāsini"
    (title,) = transliterate_all([text], detect_scheme(text), script)
    found = lore(title)
    assert (found.deity.name, found.deity.parent_id) == ("Kamakshi", "devi")
    assert found.deity.attribution.evidence == ("kāmākṣī (title)",)
    assert (found.temple.id, found.temple.attribution.method) == ("kanchi-kamakshi", "named")


@pytest.mark.parametrize(
    ("composer_id", "signature"), [("swathi-thirunal", "padmanābha"), ("tyagaraja", "tyāgarāja")]
)
def test_a_composers_signature_is_no_evidence(composer_id, signature):
    sung = f"{PLAIN} dayākara {signature}"
    assert lore(PLAIN, sung, sung, composer_id=composer_id).deity is None
    assert lore(PLAIN, sung, sung, composer_id="kabir").deity.name.lower() in (
        "padmanabha",
        "tyagaraja",
    )


@pytest.mark.parametrize(
    ("title", "line", "temple_id"),
    [
        ("kṛṣṇa", "uḍupiyalli ninta", "udupi"),
        ("kṛṣṇa", "śrī uḍupi vāsa", "udupi"),
        ("kṛṣṇa", "paramātmuḍu parama", None),
        ("kṛṣṇa", "uḍupa vadana", None),
        ("jagadambā", "māmayilai vāsini", "mylapore"),
        ("jagadambā", "kuyilena mayilena āḍi", None),
        ("jagadambā", "porumaiyil aimpulan", None),
        ("nārāyaṇa", "durjanāga puruhūta", None),
        ("rāmacandra", "raṅgapuramuna celaṅgucu", None),
        ("sadāśiva", "akṣayaliṅga vibhō", None),
    ],
)
def test_a_temple_is_not_found_inside_other_words_nor_guessed(title, line, temple_id):
    temple = lore(title, title, line).temple
    assert (temple and temple.id) == temple_id


def test_one_name_after_the_pallavi_needs_another_or_the_composers_habit():
    def deity(line, composer_id):
        found = lore(PLAIN, PLAIN, line, composer_id=composer_id).deity
        return found and (found.id, found.attribution.confidence)

    assert deity("raghupati", "kabir") is None
    assert deity("raghupati dāśarathi", "kabir") == deity("raghupati", "tyagaraja") == ("rama", "MEDIUM")


def test_a_temple_is_inferred_from_its_deitys_name_and_a_list_of_temples_gives_none():
    temple = lore("abhayāmbā jagadambā").temple
    assert (temple.place, temple.attribution.method, temple.coordinates.guessed) == (
        "Mayiladuthurai",
        "inferred",
        False,
    )
    assert lore("sadāśivam", "sadāśivam", "aruṇācala kālahasti cidambara vāsam").temple is None


@pytest.mark.parametrize(
    ("title", "stated", "temple_id"),
    [
        ("kāmākṣi", "Kanchipuram", "kanchi-kamakshi"),
        ("varadarāja", "காஞ்சிபுரம் Kanchi", "kanchi-varadaraja"),
        (PLAIN, "Meenakshi Amman Temple", "madurai"),
        (PLAIN, "Kanchipuram", None),
        ("kāmākṣi", "Nosuchpuram", None),
    ],
)
def test_a_stated_temple_is_matched_by_name_then_deity_or_else_only_proposed(title, stated, temple_id):
    temple = lore(title, temple=stated).temple
    assert (temple.id, temple.attribution.method) == (temple_id, "stated")


def test_what_a_source_or_a_curator_said_is_never_overwritten():
    stated = composition(**fields("kāmākṣi māṁ pāhi", deity="Lalita", temple="Our village"))
    cleared = composition(**fields("kāmākṣi māṁ pāhi", deity=None, temple=None))
    for record in (stated, cleared):
        merged = with_suggestions(record, lore("kāmākṣi māṁ pāhi"))
        assert (merged.deity, merged.temple, merged.temple_id) == (record.deity, record.temple, None)
        assert merged.tags


def test_tags_name_the_cycle_the_mood_and_the_place():
    tags = lore("śrī kamalāmbike", "śrī kamalāmbike śive pāhi mām", "saccidānanda haṁsadhvani").tags
    assert {(tag.category, tag.name) for tag in tags} == {
        ("cycle", "Kamalamba Navavarana"),
        ("bhava", "Plea for grace"),
        ("philosophy", "Advaita"),
        ("style", "Raga mudra"),
        ("kshetra", "Tiruvarur"),
    }
    assert "cycle" not in {tag.category for tag in lore("kamalāmbike", composer_id="tyagaraja").tags}


def test_a_new_temple_is_matched_in_the_krithis_that_came_before_it(store):
    enricher = Harness(store, Enricher)
    enricher.give(voted(**fields("gaṇapate", "gaṇapate", "kokilāpura vāsa")))
    temple = Temple(
        id="own", name="Ganapati Temple", place="Kuyilur", deity_ids=("ganesha",), sung_as=("kokilāpura",)
    )
    (enriched,) = enricher.give(TempleDefined(temple=temple, signature=signature()))
    assert enriched.lore.temple.name == "Ganapati Temple, Kuyilur"
    enricher.rebuild()
    assert enricher.give(ReplayRequested(service="enricher", signature=signature())) == []


@pytest.mark.parametrize(
    ("reply", "deity"),
    [
        ({"deity": {"id": "vishnu", "words": "sura vinuta"}}, "vishnu"),
        ({"deity": {"id": "zeus", "words": "sura vinuta"}}, None),
        ({"deity": {"id": "vishnu", "words": "garuḍa gamana"}}, None),
        ({"deity": "vishnu"}, None),
    ],
)
def test_a_model_fills_a_blank_from_the_tables_and_is_asked_once(store, monkeypatch, reply, deity):
    with serving_gemini() as gemini:
        monkeypatch.setenv("GRANTHA_GEMINI_API_KEY", "a key")
        monkeypatch.setenv("GRANTHA_GEMINI_BASE_URL", gemini.url)
        monkeypatch.setenv("GRANTHA_GEMINI_RETRY_SECONDS", "0.01")
        gemini.script = [429, json.dumps(reply)]
        enricher = Harness(store, Enricher)
        first, asked = enricher.give(voted(**fields(PLAIN)))
        (given,) = enricher.give(asked)
        assert isinstance(given, AdviceGiven)
        *_, last = first, *enricher.give(given)
        assert isinstance(last, KrithiEnriched) and (last.lore and last.lore.deity.id) == deity
        assert not deity or last.lore.deity.attribution.method == "model"

        enricher.rebuild()
        assert enricher.give(ReplayRequested(service="enricher", signature=signature())) == []
        assert enricher.give(voted(2, **fields(PLAIN))) == []
        assert len(gemini.requests) == 2


def test_a_lyric_that_is_not_public_is_never_sent_even_if_it_was_when_the_question_was_queued(
    store, monkeypatch
):
    def vote(version, public):
        rules = packaged_rules()
        rules = rules.but(sources=tuple(each.but(public=public) for each in rules.sources))
        return StructureVoted(krithi_id="k", version=version, proposal=proposed(song, rules=rules))

    song = witness(TIER_1, (("PALLAVI", PLAIN),), title=PLAIN)
    with serving_gemini() as gemini:
        monkeypatch.setenv("GRANTHA_GEMINI_API_KEY", "a key")
        monkeypatch.setenv("GRANTHA_GEMINI_BASE_URL", gemini.url)
        enricher = Harness(store, Enricher)
        assert not any(isinstance(each, AdviceRequested) for each in enricher.give(vote(1, ("meaning",))))
        (asked,) = enricher.give(vote(2, ("lyric",)))
        enricher.give(vote(3, ()))
        assert (type(asked), enricher.give(asked), gemini.requests) == (AdviceRequested, [], [])


@pytest.mark.parametrize(
    ("language", "composer_id", "lyric", "deity"),
    [
        ("sa", None, ["jagajjanani śukapāṇi kalyāṇi"], "devi"),
        ("sa", None, ["mōhinībāla pāhi mām", "mādhava śaṅkara priya śabarīśvara"], "ayyappa"),
        ("te", "tyagaraja", ["nagumōmu ganalēni", "sākēta vāsa rāmuni daya"], "rama"),
        ("te", "tyagaraja", ["nīvē gati", "tyāgarājanuta"], None),
        ("te", "tyagaraja", ["sapta svaramulu", "tyāgarāju pāḍina"], None),
        ("te", None, ["palukavē ī vēḷa kannulāra"], None),
        ("ta", None, ["kaṇṇā vā", "kuḻalūdum āyar"], "krishna"),
        ("ta", None, ["sendil vēlan padam"], "subrahmanya"),
        ("kn", "muthiah-bhagavatar", ["ninna nambide", "harikēśa sati poreye"], "devi"),
    ],
)
def test_a_deity_is_found_in_the_words_of_the_lyrics_own_language(language, composer_id, lyric, deity):
    record = composition(
        title="song", composer_id=composer_id, lyric_variants=(variant(lyric, language=language),)
    )
    found = deity_of(record, passages_of(record))
    assert (found and found.id) == deity
