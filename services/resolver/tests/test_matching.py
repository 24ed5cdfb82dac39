import csv
import json

import pytest

from grantha_carnatic.names.reference import Reference
from grantha_contracts.record import Section
from grantha_resolver.evidence import weigh
from grantha_resolver.index import terms
from grantha_resolver.matching import compare
from grantha_resolver.profile import Profile, ResolvedProfile
from services.resolver.tests.makers import (
    NAGUMOMU,
    SAMAJA,
    VATAPI,
    VATAPI_CASUAL,
    VATAPI_DEVANAGARI,
    witness,
)

REFERENCE = Reference()
PALLAVI, ANUPALLAVI, CHARANAM = VATAPI.splitlines()
PLAIN_TAMIL = """வாதாபி கணபதிம் பஜேஹம் வாரணாஸ்யம் வரப்ரதம் ஸ்ரீ
பூதாதி ஸம்ஸேவித சரணம் பூத பௌதிக ப்ரபஞ்ச பரணம் வீதராகிணம் விநத யோகிநம்"""


def reading(name, lyric=VATAPI, **fields):
    return ResolvedProfile.of(Profile.of(witness(name, lyric, **fields)), REFERENCE)


def verdict(first, second):
    """As the resolver reaches it: only witnesses that share a term are compared."""
    match = compare(first, second)
    assert match == compare(second, first)
    return match.verdict if match and set(terms(first.profile)) & set(terms(second.profile)) else None


CASES = {
    "another script": ("same", VATAPI_DEVANAGARI, {}),
    "Tamil that marks no voicing": ("same", PLAIN_TAMIL, {}),
    "casual spelling, with a cue and a variant": ("same", VATAPI_CASUAL, {}),
    "the lyric sung in another raga": ("same", VATAPI, {"ragas": ["Kalyani"]}),
    "an unknown raga": ("same", VATAPI, {"ragas": ["Hamsadhvanipriya"]}),
    "no names at all": ("same", VATAPI, {"ragas": [], "composer": None, "title": None, "tala": None}),
    "a title with Sri before it": ("same", f"SrI {VATAPI}", {}),
    "a section dropped": ("same", f"{PALLAVI}\n{CHARANAM}", {}),
    "no pallavi": ("same", f"{ANUPALLAVI}\n{CHARANAM}", {}),
    "sections in another order": ("same", f"{PALLAVI}\n{CHARANAM}\n{ANUPALLAVI}", {}),
    "the lyric under another composer": ("doubtful", VATAPI, {"composer": "Subbarama Dikshitar"}),
    "the pallavi alone": ("doubtful", PALLAVI, {}),
    "title and raga, with no lyric": ("doubtful", "", {"title": "Vathapi Ganapathim Bhaje"}),
    "one pallavi and raga, then another lyric": ("doubtful", f"{PALLAVI}\n{SAMAJA}", {}),
    "several works run together": ("doubtful", f"{SAMAJA}\n{VATAPI}\n{NAGUMOMU}", {}),
    "one pallavi in another raga, then another lyric": (None, f"{PALLAVI}\n{SAMAJA}", {"ragas": ["Kedaram"]}),
    "one title and raga over another lyric": (None, SAMAJA, {"title": "vātāpi gaṇapatiṁ"}),
    "one title in another raga, with no lyric": (None, "", {"title": "vātāpi gaṇapatiṁ", "ragas": ["Nata"]}),
    "nothing but a composer": (None, "", {"title": None, "ragas": []}),
}


@pytest.mark.parametrize(("expected", "lyric", "fields"), CASES.values(), ids=CASES)
def test_only_a_lyric_proves_one_work(expected, lyric, fields):
    assert verdict(reading("a"), reading("b", lyric, **fields)) == expected


def test_two_copies_of_a_lone_pallavi_are_one_work_unless_their_ragas_differ():
    assert verdict(reading("a", PALLAVI), reading("b", PALLAVI)) == "same"
    assert verdict(reading("a", PALLAVI), reading("b", PALLAVI, ragas=["Kedaram"])) == "doubtful"


def test_a_composer_that_the_tables_lack_is_compared_by_sound():
    first = reading("a", composer="Puliyur Doraiswamy Iyer")
    assert verdict(first, reading("b", composer="Puliyoor Shree Duraiswaami Aiyyar")) == "same"
    assert verdict(first, reading("b", composer="Karur Devudu Iyer")) == "doubtful"


def test_a_match_lists_every_signal():
    assert compare(reading("a"), reading("b", VATAPI_DEVANAGARI, ragas=["Nata"], tala=None)).reasons == (
        "one lyric",
        "lyric: 100% of the shorter is shared, 100% of the longer",
        "incipit: 100% alike",
        "title: 100% alike",
        "composer: agrees",
        "raga: differs",
    )


@pytest.mark.parametrize("edition", ["mdeng", "mdskt"])
def test_title_and_raga_alone_rank_the_right_entry_of_the_anthology_first(corpus, edition):
    def heading(title, raga):
        return reading("a", "", title=title, ragas=[raga] if raga else [], tala=None)

    rows = map(json.loads, (corpus / "expected.jsonl").read_text("utf-8").splitlines())
    entries = {r["entry"]: heading(r.get("title"), r.get("raga")) for r in rows if r["set"] == edition}
    table = (corpus / "lists/dikshitar-title-pairs.tsv").read_text("utf-8").splitlines()
    first = []
    for pair in csv.DictReader(table, delimiter="\t"):
        listed = heading(pair["list_title"], pair["list_raga"])
        scores = {number: weigh(listed, entry).heading for number, entry in entries.items()}
        first.append(scores.pop(int(pair["anthology_entry"])) > max(scores.values()))
    assert len(entries) == 484
    assert sum(first) / len(first) >= 0.99


def test_a_long_pallavi_does_not_join_a_short_work_to_another():
    pallavi = f"{PALLAVI} purā kumbhasambhava"
    short = reading("a", f"{pallavi}\nmunivara prapūjitaṁ trikoṇa madhyagataṁ murāri")
    assert verdict(short, reading("b", f"{pallavi}\n{SAMAJA}")) == "doubtful"


def test_a_shared_chittaswaram_is_no_evidence():
    solfa = "sa ri ga pa ni sa ni pa ga ri ga ga ri sa ni ni pa ga ri ri ga pa ni ri sa ni ga ri ni pa ga ri"
    sections = [Section(type="PALLAVI", order=1), Section(type="CHITTASWARAM", order=2)]
    first, second = (reading("a", f"{text[:20]}\n{solfa}", sections=sections) for text in (VATAPI, SAMAJA))
    assert compare(first, second) is None
