"""The curator's commands on names and krithis, over the real services."""

import json

import pytest
from typer.testing import CliRunner

from grantha_cli.main import app
from services.resolver.tests.makers import NAGUMOMU, SAMAJA, VATAPI, VATAPI_CASUAL


@pytest.fixture
def grantha(settings):
    env = {
        "GRANTHA_HOME": str(settings.home),
        "GRANTHA_DATABASE_URL": settings.database_url.get_secret_value(),
    }

    def run(*arguments, code=0):
        result = CliRunner(env=env).invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def given(grantha, tmp_path):
    def import_texts(*pages):
        for title, raga, composer, lyric in pages:
            sections = zip(("Pallavi", "Anupallavi", "Charanam"), lyric.splitlines(), strict=True)
            head = f"{title}\nRaga: {raga}\nTala: Adi\nComposer: {composer}\n"
            (tmp_path / f"{title}.txt").write_text(
                head + "".join(f"\n{h}\n{t}\n" for h, t in sections), "utf-8"
            )
        grantha("import", *(tmp_path / f"{page[0]}.txt" for page in pages))

    return import_texts


def krithis(grantha):
    return [json.loads(line) for line in grantha("export", "--all").stdout.splitlines()]


def waiting(grantha):
    return [line.split()[:5] for line in grantha("names", "list").stdout.splitlines()[1:]]


def test_a_name_waits_once_and_every_decision_clears_it(grantha, given):
    given(
        ("Vatapi", "Hamsadhuvam", "Dikshitar", VATAPI),
        ("Vathapi", "hamsadhuvaam", "Dikshitar", VATAPI_CASUAL),
        ("Nagumomu", "Srimati", "Tyagaraja", NAGUMOMU),
        ("Samaja", "Sumanasam", "Tyagaraja", SAMAJA),
    )
    assert [row[2:4] for row in waiting(grantha)] == [["unknown", "2"], ["ambiguous", "1"], ["unknown", "1"]]
    assert waiting(grantha)[0][4] == "hamsadhvani,"
    assert "2 waiting witnesses" in grantha("names", "alias", "raga", "Hamsadhuvam", "hamsadhvani").stderr
    grantha("names", "choose", "raga", "Srimati", "srimati-8", "--composer", "Thyagaraja")
    grantha("names", "new", "raga", "Sumanasam", "--mela", 69)
    assert waiting(grantha) == []
    assert sorted(k["ragas"][0]["id"] for k in krithis(grantha)) == ["hamsadhvani", "srimati-8", "sumanasam"]
    assert "sumanasam" in grantha("reference", "list", "raga").stdout


def test_a_decision_that_makes_no_sense_is_refused_with_its_cause(grantha):
    causes = {
        "alias raga Foo Kalayani": "is unknown (try kalyani",
        "alias raga Foo Kalavati": "is ambiguous (try kalavati-16, kalavati-31)",
        "alias raga Foo todi --composer Nobody": "the composer 'Nobody' is unknown",
        "new raga Thodi": "already means todi",
        "new raga 42": "is no name",
        "new tala Foo --mela 3": "only a raga has --mela",
        "choose raga Kalavati todi": "means one of kalavati-16, kalavati-31",
        "choose raga Todi todi": "is not ambiguous",
    }
    for arguments, cause in causes.items():
        assert cause in grantha("names", *arguments.split(), code=2).stderr


def test_a_table_resolves_waiting_witnesses_reports_its_bad_rows_and_imports_once(grantha, given, tmp_path):
    given(("Samaja", "Sumanasi", "Tyagaraja", SAMAJA))
    table = tmp_path / "ragas.csv"
    table.write_text("name,mela,aliases\nFoo,99,\nSumanasam,69,Sumanasi\n")
    planned = grantha("reference", "import", table, "--dry-run", code=1)
    assert waiting(grantha)
    done = grantha("reference", "import", table, code=1)
    assert "line 2: the mela must be a number from 1 to 72" in done.stderr
    assert done.stdout == planned.stdout != ""
    assert waiting(grantha) == []
    assert grantha("reference", "import", table, code=1).stdout == ""


@pytest.mark.parametrize(("judgement", "left"), [("same", 1), ("different", 2)])
def test_a_possible_duplicate_is_listed_once_and_closes_when_judged(grantha, given, judgement, left):
    given(("Vatapi", "Hamsadhvani", "Dikshitar", VATAPI), ("Ganapatim", "Hamsadhvani", "Tyagaraja", VATAPI))
    assert grantha("duplicates", "list").stdout.count("one lyric under two composers") == 1
    grantha("duplicates", judgement, "Vatapi", "Ganapatim")
    assert grantha("duplicates", "list").stdout == ""
    assert len(krithis(grantha)) == left


def test_a_merged_id_redirects_and_a_split_undoes_the_merge(grantha, given):
    given(
        ("Vatapi", "Hamsadhvani", "Dikshitar", VATAPI),
        ("Vathapi", "Hamsadhvani", "Dikshitar", VATAPI_CASUAL),
        ("Samaja", "Hindolam", "Tyagaraja", SAMAJA),
    )
    small, large = sorted(krithis(grantha), key=lambda krithi: len(krithi["witnesses"]))
    assert grantha("merge", small["id"], large["id"][:8]).stdout.split()[0] == large["id"]
    assert "only one krithi" in grantha("merge", small["id"], large["id"], code=2).stderr
    assert "Samaja.txt" in grantha("split", small["id"], "nonesuch", code=2).stderr
    grantha("split", small["id"], small["witnesses"][0]["id"][:8])
    sizes = {krithi["id"]: len(krithi["witnesses"]) for krithi in krithis(grantha)}
    assert sizes == {large["id"]: 2, small["id"]: 1}
