import re
import sys

import pytest

import grantha
from grantha_extractor.sandbox import Sandbox
from tests.support.command import ROOT, SAMPLES, Grantha
from tests.support.pipeline import Pipeline

PAGE = """<html><body><p>Pallavi</p><p>an advertisement</p><div class="song"><h1>Vara Veena</h1>
<p>Raga: Mohanam</p><p>Tala: Rupakam</p><p>Pallavi</p><p>vara veena mrudu pani</p></div></body></html>"""


def test_extract_reads_a_file_and_names_what_it_cannot_read(tmp_path):
    (record,) = grantha.extract(SAMPLES / "karnatik.com/maha-ganapatim.html", source="karnatik.com")
    assert (record.source_name, record.sections[0].type) == ("karnatik.com", "PALLAVI")
    (tmp_path / "empty.txt").touch()
    with pytest.raises(grantha.Unreadable, match="empty"):
        grantha.extract(str(tmp_path / "empty.txt"))


def test_transliterate_refuses_to_guess():
    assert grantha.transliterate("vātāpi", "kannada") == "ವಾತಾಪಿ"
    with pytest.raises(grantha.InexactSpelling):
        grantha.transliterate("vathapi ganapathim", "kannada")
    with pytest.raises(ValueError, match="iast"):
        grantha.transliterate("vAtApi", "kannada", scheme="morse")


def test_canon_gives_what_export_prints(store, monkeypatch):
    Pipeline(store).import_samples()
    command = Grantha(store.settings)
    for name, value in command.environment.items():
        monkeypatch.setenv(name, value)
    exported = [(each["id"], each["revision"]) for each in command.export()]
    assert exported and [(each.krithi_id, each.revision) for each in grantha.canon()] == exported


@pytest.fixture
def plugged_in(tmp_path, monkeypatch):
    """Reads a page with one of the manual's site readers, which is found by its entry point."""

    def extract(nth, page):
        monkeypatch.setattr("grantha_extractor.extractor.Sandbox", Sandbox)  # a shared one began without it
        reader = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"))[nth]
        (tmp_path / "my_package.py").write_text(reader, "utf-8")
        (listed := tmp_path / "my_package-1.dist-info").mkdir()
        (listed / "METADATA").write_text("Name: my_package\nVersion: 1\n")
        (listed / "entry_points.txt").write_text("[grantha.sites]\nexample = my_package:SITE\n")
        (tmp_path / "page.html").write_text(page)
        monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
        return grantha.extract(tmp_path / "page.html", source="example.org")

    return extract


def lyric(record):
    return [section.text for section in record.lyric_variants[0].sections]


def test_the_manuals_site_reader_is_found_by_its_entry_point(plugged_in):
    (record,) = plugged_in(1, PAGE)
    assert (record.reader, lyric(record)) == ("example", ["vara veena mrudu pani"])


def test_each_passage_of_a_site_reader_is_a_song_or_a_warning(plugged_in):
    page = """<html><body><article></article><article data-raga="Mohanam"><h2>Vara Veena</h2>
    <p class="pallavi">vara veena mrudu pani<br> <br>vanaruha lochana rani</p>
    <p class="charanam">suruchira bambhara veni</p></article>
    <article><h2>Soon</h2><p>Lyrics will be added to this page when we have them.</p></article>
    <article><h2>Kunda Gaura</h2><p>kunda gaura gauri vara<br>mandiraya manamakuta</p></article>
    </body></html>"""
    headed, bare = plugged_in(2, page)
    assert (headed.title, headed.ragas[0].name, headed.confidence_level) == ("Vara Veena", "Mohanam", "HIGH")
    assert lyric(headed) == ["vara veena mrudu pani\nvanaruha lochana rani", "suruchira bambhara veni"]
    assert [(each.code, each.text) for each in headed.warnings] == [
        ("no-lyric", None),
        ("no-lyric", "Lyrics will be added to this page when we have them."),
    ]
    assert (bare.title, lyric(bare)) == ("Kunda Gaura", ["kunda gaura gauri vara\nmandiraya manamakuta"])
    assert (bare.confidence_level, [each.code for each in bare.warnings]) == ("LOW", ["no-labels"])
