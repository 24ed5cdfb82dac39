"""What a harvest or an import can't make a song of is told, and leaves no dead letter."""

from tests.support.books import anthology, krithis
from tests.support.command import Grantha
from tests.support.site import serving

ON_LOOPBACK = {"GRANTHA_ALLOW_HOSTS": "127.0.0.1", "GRANTHA_HOST_INTERVAL_SECONDS": "0"}
READER = """from grantha.sites import Passage, Reader, Site, lines_in
READER = Reader("example", "1", "HTML", 0.8, "HIGH")
SITE = Site("example.org", lambda page: [Passage(READER, lines_in(each)) for each in page.css("div")])
"""


def test_a_pdf_that_is_harvested_is_imported(settings):
    grantha = Grantha(settings, **ON_LOOPBACK)
    with serving({"/book.pdf": anthology(krithis(3))}) as site:
        done = grantha("harvest", f"{site.url}/book.pdf", "--source", "guruguha.org")
    assert "0 failed: 3 witnesses" in done.stdout + done.stderr


def test_an_import_counts_the_passages_that_had_no_lyric(settings, tmp_path):
    (tmp_path / "my_package.py").write_text(READER)
    (listed := tmp_path / "my_package-1.dist-info").mkdir()
    (listed / "METADATA").write_text("Name: my_package\nVersion: 1\n")
    (listed / "entry_points.txt").write_text("[grantha.sites]\nexample = my_package:SITE\n")
    (page := tmp_path / "page.html").write_text(
        "<div>Kunda Gaura<br>kunda gaura gauri vara</div><div>Soon</div>"
    )
    grantha = Grantha(settings, PYTHONPATH=str(tmp_path))
    done = grantha("import", page, "--source", "example.org", own_process=True)
    assert "0 failed: 1 witness" in done.stdout + done.stderr
    assert "1 of its passages had no lyric" in done.stdout + done.stderr
