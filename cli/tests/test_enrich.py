import pytest

from grantha_application.requests.temple_files import TempleFile
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.names.temples import packaged_temples
from grantha_tables.spreadsheet import NotATable
from services.extractor.tests.test_notation import SHEET, as_pdf
from tests.support.command import Grantha

PAGE = """<html><head><title>Sarangapani Temple at Kumbakonam - Templenet</title></head><body>
<p><b>Description:</b> This is a Divya Desam.<p><b>Legends:</b> A sage did penance here.
<p>Festivals: A float."""


def read(text):
    reader = TempleFile(packaged_temples(), Reference())
    reader.read(text.encode())
    return list(reader.added.values()), reader.refusals


def test_a_templenet_page_gives_a_temple_and_guesses_no_coordinates():
    (temple,), _ = read(PAGE)
    assert (temple.name, temple.place, temple.deity_ids) == ("Sarangapani Temple", "Kumbakonam", ("vishnu",))
    assert temple.coordinates is None
    assert temple.notes["Legends"] == "A sage did penance here."
    with pytest.raises(NotATable, match="Description"):
        read("<html><p>Home")


def test_a_row_adds_to_a_known_temple_and_a_broken_one_is_named():
    rows = "Temple;Place;Deity;Lat;Lon\nKamakshi Temple;Kanchi;;12,8407;79,7032\nA;B;Zeus;;\nC;D;;100;1"
    (temple,), refusals = read(rows)
    assert (temple.id, temple.coordinates.latitude, temple.coordinates.guessed) == (
        "kanchi-kamakshi",
        12.8407,
        False,
    )
    assert [refusal[:16] for refusal in refusals] == ["row 3: the deity", "row 4: give both"]


def test_enrichments_are_exported_as_proposals_and_reach_the_canon_only_when_accepted(settings, tmp_path):
    grantha = Grantha(settings)
    (tmp_path / "sheet.pdf").write_bytes(as_pdf(SHEET.replace("Version", "Composer: Dikshitar\nVersion")))
    grantha("import", "--source", "shivkumar.org", tmp_path / "sheet.pdf")
    grantha("review", "accept", "vatapi")

    def vatapi(*options):
        (krithi,) = grantha.export(*options)
        return krithi

    proposed, published = vatapi("--all"), vatapi()
    assert (proposed["deity"], proposed["temple"]) == ("Ganesha", "Tyagaraja Temple, Tiruvarur")
    assert (published["deity"], published["temple"], published["tags"]) == (None, None, [])
    assert [row["sectionOrder"] for row in proposed["notation"][0]["rows"]] == [1, 1, 2, 2, 1]
    assert "for 0 krithis" in grantha("enrich").stdout

    grantha("review", "accept", "--generated", "--all")
    published = vatapi()
    assert (published["deity"], published["tags"]) == ("Ganesha", proposed["tags"])
    assert published["provenance"]["deity"]["evidence"][0] == "gaṇapati (title)"
