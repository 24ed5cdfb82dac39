import csv
import json
from collections import defaultdict

import pytest

from grantha_carnatic.names.facts import composer_facts, raga_facts
from grantha_carnatic.names.keys import name_key
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.names.tables import Definition, packaged_definitions
from grantha_carnatic.names.temples import packaged_temples
from grantha_contracts.identity import Entity

DIKSHITAR = "muthuswami-dikshitar"
PACKAGED = Reference()
SUMANASAM = Entity(kind="raga", id="sumanasam", name="Sumanasam", mela=69)


def meant(kind, printed, reference=PACKAGED, **context):
    entity = reference.resolve(kind, printed, **context).entity
    return entity and entity.id


@pytest.mark.parametrize(
    "names",
    [
        "Todi = Hanumatodi = tODi = Thodi = Todi or Hanumatodi",
        "Kalyani = Mechakalyani = कल्याणि",
        "Sankarabharanam = Dhirasankarabharanam = shankaraabharaNa",
        "Gaula = Gowla",
        "Nata = Nattai",
        "Jujavanti = Dvijavanti",
        "Mohana = Mohanam = mOhanamu = Mohana ragam",
        "Khamas = Kamas",
        "Sri = Shree = Sri Ragam",
        "Shanmukhapriya = Shanmugapriya",
    ],
)
def test_names_of_one_raga_resolve_alike(names):
    (raga,) = {meant("raga", name) for name in names.split(" = ")}
    assert raga


@pytest.mark.parametrize(
    "names",
    [
        "Kanada / Kannada",
        "Bhairavi / Bhairavam",
        "Saveri / Asaveri",
        "Abhogi / Bhogi",
        "Ranjani / Sriranjani / Niranjani / Sri",
        "Ramapriya / Samapriya",
        "Gauri / Gaurimanohari",
        "Kedaram / Kedaragaula",
    ],
)
def test_ragas_with_like_names_stay_apart(names):
    ragas = [meant("raga", name) for name in names.split(" / ")]
    assert all(ragas)
    assert len(set(ragas)) == len(ragas)


@pytest.mark.parametrize(
    ("printed", "context", "raga"),
    [
        ("Kalavati", {"composer_id": DIKSHITAR}, "kalavati-31"),
        ("Kalavati", {"composer_id": "tyagaraja"}, "kalavati-16"),
        ("Kalavati", {"mela": 16}, "kalavati-16"),
        ("Srimati", {"mela": 2}, "srimati-2"),
        ("Srimati", {"mela": 8}, "srimati-8"),
        ("Devakriya", {"composer_id": DIKSHITAR}, "suddha-saveri"),
        ("Devakriya", {"composer_id": "tyagaraja"}, "devakriya"),
        ("Sahana", {"mela": 22}, "sahana"),
        ("Sahana", {"mela": 28}, "sahana"),
        ("Anandabhairavi", {"mela": 22}, "anandabhairavi"),
    ],
)
def test_composer_and_mela_choose_among_meanings_but_split_no_raga(printed, context, raga):
    assert meant("raga", printed, **context) == raga


def test_a_homonym_with_nothing_to_tell_it_is_ambiguous():
    resolution = PACKAGED.resolve("raga", "Kalavathi")
    assert resolution.status == "ambiguous"
    assert [candidate.entity.mela for candidate in resolution.candidates] == [16, 31]


def test_a_misspelt_raga_is_unknown_and_its_nearest_names_are_offered():
    resolution = PACKAGED.resolve("raga", "Kalayani")
    assert (resolution.status, resolution.entity) == ("unknown", None)
    assert resolution.candidates[0].entity.id == "kalyani"


@pytest.mark.parametrize(
    ("kind", "printed", "entity"),
    [
        ("composer", "Muttuswami Dikshithar", DIKSHITAR),
        ("composer", "Muttuswaamee Dikshitar", DIKSHITAR),
        ("composer", "Sri Muthuswamy Dikshitar", DIKSHITAR),
        ("composer", "Muttiswaamee Dikshitar", DIKSHITAR),
        ("composer", "Dikshitar", DIKSHITAR),
        ("composer", "Subbarama Dikshitar", "subbarama-dikshitar"),
        ("composer", "Ramaswami Dikshitar", "ramaswami-dikshitar"),
        ("composer", "Saint Thyagaraja Swami", "tyagaraja"),
        ("composer", "Maharaja Swaati TirunaaL", "swathi-thirunal"),
        ("composer", "PaTNam SubramaNya Aiyyar", "patnam-subramania-iyer"),
        ("tala", "Adi (2 kalai)", "adi"),
        ("tala", "Adi tisra nadai", "adi"),
        ("tala", "catusra jaati tripuTa", "adi"),
        ("tala", "khaNDa jAti aTa tALam", "ata"),
        ("tala", "मिश्र चापु", "misra-chapu"),
        ("tala", "tiśra ekam", "tisra-eka"),
        ("deity", "Goddess Meenakshi Amman", "minakshi"),
        ("raga", "???", None),
    ],
)
def test_titles_remarks_and_spelling_do_not_hide_a_name(kind, printed, entity):
    assert meant(kind, printed) == entity


def test_a_form_of_a_deity_stands_under_its_parent():
    assert PACKAGED.resolve("deity", "Kamakshi").entity.parent_id == "devi"


def test_the_last_definition_of_a_name_wins_and_an_entity_goes_with_its_last_name():
    mistaken = [Definition("Sumanasam", SUMANASAM)]
    corrected = [*mistaken, Definition("sumanasa", PACKAGED.entity("raga", "mahati"))]
    assert meant("raga", "Sumanasaa", Reference(mistaken)) == "sumanasam"
    assert meant("raga", "Sumanasaa", Reference(corrected)) == "mahati"
    assert Reference(corrected).entity("raga", "sumanasam") is None


def test_a_chosen_meaning_settles_a_homonym_except_where_the_source_tells_it():
    reference = Reference([Definition("Kalavati", PACKAGED.entity("raga", "kalavati-16"))])
    assert meant("raga", "Kalavati", reference) == "kalavati-16"
    assert meant("raga", "Kalavati", reference, mela=31) == "kalavati-31"
    assert meant("raga", "Kalavati", reference, composer_id=DIKSHITAR) == "kalavati-31"


def test_the_tables_hold_every_mela_and_share_no_key_by_accident():
    bearers, entities = defaultdict(set), defaultdict(set)
    for name, entity, composer_id in packaged_definitions():
        bearers[entity.kind, name_key(entity.kind, name), composer_id].add(entity.id)
        entities[entity.kind, entity.id].add(entity)
    assert {key for (_, key, _), ids in bearers.items() if len(ids) > 1} == {
        "kalavati",
        "srimati",
        "kalavatimela",
        "srimatimela",
    }
    assert all(len(rows) == 1 for rows in entities.values())
    assert {raga.mela for raga in PACKAGED.entities("raga")} == {None, *range(1, 73)}


def test_curators_lists_resolve_their_ragas_unaided(corpus):
    lists = {"dikshitar": DIKSHITAR, "thyagaraja": "tyagaraja", "syama-sastri": "syama-sastri"}
    resolved = [
        bool(meant("raga", row["Raga"], composer_id=composer))
        for name, composer in lists.items()
        for row in csv.DictReader((corpus / "lists" / f"{name}.csv").read_text("utf-8-sig").splitlines())
    ]
    assert sum(resolved) / len(resolved) >= 0.97


@pytest.mark.parametrize(
    ("kind", "printed", "entity_id"),
    [
        ("composer", "త్యాగరాజు", "tyagaraja"),
        ("composer", "தியாகராஜர்", "tyagaraja"),
        ("composer", "అన్నమాచార్యులు", "annamacharya"),
        ("composer", "ಪುರಂದರದಾಸರು", "purandara-dasa"),
        ("raga", "பிருந்தாவன சாரங்கா", "brindavana-saranga"),
        ("raga", "ஸ்ரீரஞ்சனி", "sriranjani"),
        ("raga", "Kalavati (mela 31)", "kalavati-31"),
        ("deity", "రాముడు", "rama"),
    ],
)
def test_a_name_resolves_as_its_own_script_writes_it(kind, printed, entity_id):
    assert meant(kind, printed) == entity_id


def test_a_new_raga_for_one_composer_means_nothing_in_anothers_works():
    namesake = PACKAGED.new_entity("raga", "Kalyani", mela=12)
    reference = Reference(
        [Definition("Kalyani", namesake, DIKSHITAR), Definition("Sumanasam", SUMANASAM, DIKSHITAR)]
    )
    assert (namesake.name, meant("raga", "Kalyani", reference, composer_id=DIKSHITAR)) == (
        "Kalyani (mela 12)",
        namesake.id,
    )
    assert meant("raga", "Kalyani", reference, composer_id="tyagaraja") == "kalyani"
    assert reference.resolve("raga", "Sumanasam", composer_id="tyagaraja").status == "unknown"


def test_every_row_names_its_source_and_a_rare_raga_is_never_guessed_at():
    assert all(each.source for each in (*raga_facts().values(), *composer_facts().values()))
    assert raga_facts()["mohanam"].arohanam == "S R2 G3 P D2 S"
    assert (meant("raga", "Guharanjani"), PACKAGED.knows("raga", "Guharanjani")) == ("guharanjani", False)
    assert not any(temple.coordinates and temple.coordinates.guessed for temple in packaged_temples())


@pytest.mark.parametrize(
    ("printed", "composer"),
    [
        ("K Ramaraj", "k-ramaraj"),
        ("Mishu Krishna Aiyyar", "misu-krishna-iyer"),
        ("T.M.Thiagarajan", "t-m-thiagarajan"),
        ("Raamanaadapuram (Pooci) Shreenivaasa Aiyyangaar", "poochi-srinivasa-iyengar"),
        ("Subbaraama Aiyyar", "subbarama-iyer"),
        ("Guhan", "guhan"),
        ("K. Parthasarathy Iyengar", None),
        ("S. N. Balasubramaniam", None),
        ("Tanjore", None),
    ],
)
def test_a_composer_is_one_person_and_other_initials_make_another(printed, composer):
    assert meant("composer", printed) == composer


def test_the_composers_of_an_index_of_five_sites_resolve_unaided(corpus):
    songs = json.loads((corpus / "lists/five-site-index.json").read_text("utf-8"))
    named = [song["composer"] for song in songs if song["composer"]]
    assert sum(not meant("composer", name) for name in named) / len(named) < 0.002


def test_a_name_that_is_cut_short_stays_unknown_but_suggests_the_whole():
    resolution = PACKAGED.resolve("raga", "reeti")
    assert resolution.status == "unknown"
    assert "ritigaula" in [each.entity.id for each in resolution.candidates]
