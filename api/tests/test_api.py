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


def test_the_manuals_site_reader_is_found_by_its_entry_point(tmp_path, monkeypatch):
    monkeypatch.setattr("grantha_extractor.extractor.Sandbox", Sandbox)  # a shared one began without it
    reader = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"))[1]
    (tmp_path / "my_package.py").write_text(reader)
    (listed := tmp_path / "my_package-1.dist-info").mkdir()
    (listed / "METADATA").write_text("Name: my_package\nVersion: 1\n")
    (listed / "entry_points.txt").write_text("[grantha.sites]\nexample = my_package:SITE\n")
    (tmp_path / "page.html").write_text(PAGE)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    (record,) = grantha.extract(tmp_path / "page.html", source="example.org")
    assert record.reader == "example"
    assert [section.text for section in record.lyric_variants[0].sections] == ["vara veena mrudu pani"]
