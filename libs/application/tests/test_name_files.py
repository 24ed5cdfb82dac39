import pytest

from grantha_application.requests.name_files import Additions
from grantha_carnatic.names.reference import Reference
from grantha_tables.spreadsheet import NotATable

CLEAN = 'name,mela,aliases\nSumanasam,69,"Sumanasi; Súmanasapriya"\nTodi,8,Periya Todi\n'
ADDED = [
    ("Sumanasam", "sumanasam", 69),
    ("Sumanasi", "sumanasam", 69),
    ("Súmanasapriya", "sumanasam", 69),
    ("Periya Todi", "todi", 8),
]
SAVED = {
    "clean": CLEAN.encode(),
    "by Excel": ("sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n")).encode("utf-8-sig"),
    "as Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "in Windows-1252": CLEAN.encode("cp1252"),
    "with a title and gaps": f"Our ragas, by name\n\n{CLEAN},,\n\n".encode(),
    "with other headings": CLEAN.replace("name,mela,aliases", " Raga ,Mela No.,Other Names").encode(),
    "with melas as decimals and names": CLEAN.replace("69", "69.0").replace(",8,", ",Hanumatodi,").encode(),
    "with a column for each alias": (
        "name,mela,Alias 1,Alias 2\nSumanasam,69,Sumanasi,Súmanasapriya\nTodi,8,-,Periya Todi\n"
    ).encode(),
    "twice over": (CLEAN * 2).encode(),
}


@pytest.fixture
def read(tmp_path):
    def additions_of(content, kind=None):
        (tmp_path / "names.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        additions = Additions(Reference())
        additions.read(tmp_path / "names.csv", kind)
        return additions

    return additions_of


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    additions = read(content)
    assert [(name, entity.id, entity.mela) for name, entity, _ in additions.definitions] == ADDED
    assert additions.refusals == []


def test_a_table_may_mix_kinds_and_refer_to_its_own_rows(read):
    additions = read(
        "kind,name,aliases,composer,parent\n"
        "composer,Vina Seshanna,,,\nraga,Nata,Chalanata,Veena Seshanna,\nDeity,Kantimati,,,Devi\n"
    )
    assert [(name, e.id, e.parent_id, composer) for name, e, composer in additions.definitions] == [
        ("Vina Seshanna", "vina-seshanna", None, None),
        ("Chalanata", "nata", None, "vina-seshanna"),
        ("Kantimati", "kantimati", "devi", None),
    ]


def test_another_mela_does_not_make_another_raga(read):
    assert read("name,mela\nSahana,22\nKalavati,31\n").definitions == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Foo,73,", "from 1 to 72"),
        ("Foo,22/28,", "from 1 to 72"),
        ("Foo,1,Kalyani", "already means Kalyani"),
        ("Foo,1,Kalavati", "already means"),
        ("Kalavati,,Foo", "ambiguous"),
        ("Foo,1,Bar,Baz", "under no heading"),
        (",1,Foo", "no name"),
        ("?????,1,", "no name"),
    ],
)
def test_a_bad_row_is_reported_by_line_and_adds_nothing(read, row, cause):
    additions = read(f"name,mela,aliases\n{row}\nSumanasam,69,\n")
    (refusal,) = additions.refusals
    assert refusal.startswith("line 2: ")
    assert cause in refusal
    assert [definition.name for definition in additions.definitions] == ["Sumanasam"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        ("Sumanasam,69\n", "no header row"),
        ("name\nSumanasam\n", "give --kind"),
        ("Krithi,Raga,Tala\nVatapi,Hamsadhvani,Adi\n", "could each hold the names"),
        ('name,mela\n"Sumanasam,69\nFoo,1\n', "quotation mark"),
        (b"PK\x03\x04" + bytes(range(256)), "Save it as CSV"),
    ],
)
def test_a_file_that_is_no_table_of_names_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(NotATable, match=cause):
        read(content)
