"""What the public can take away, and what it can't."""

import re

import pytest
from lxml import etree

from grantha_application.services import service_class
from grantha_runtime.operations.rebuild import rebuild
from tests.site.conftest import set_rights
from tests.support.command import SAMPLES, Grantha
from tests.support.open_data import TEI, assert_same_data, faults_of_tei


def download(site, ending):
    return site.public.get(f"/downloads/canon.{ending}").raise_for_status().content


def test_the_list_gives_each_record_as_it_is_now(site):
    def listed():
        page = site.public.get("/v1/krithis").json()
        assert page["items"] == [
            site.public.get(f"/v1/krithis/{each['id']}").json() for each in page["items"]
        ]
        assert (page["total"], page["offset"], page["limit"]) == (len(page["items"]), 0, 50)
        return page["items"]

    before = listed()
    site.decide("vatapi", "edits", field="alternateTitle", value="Another")
    assert len(before) == 3 and listed() != before


def test_a_client_of_the_changes_ends_with_what_export_has(site):
    copy, cursor = {}, ""

    def catch_up():
        nonlocal cursor
        taken, page = 0, {"hasMore": True}
        while page["hasMore"]:
            page = site.public.get("/v1/changes", params={"since": cursor, "limit": 2}).json()
            if page["startsOver"]:
                copy.clear()
            copy.update({each["id"]: each["record"] for each in page["items"]})
            cursor, taken = page["cursor"], taken + len(page["items"])
        assert [record for _, record in sorted(copy.items()) if record] == Grantha(
            site.store.settings
        ).export()
        return taken

    assert [catch_up(), catch_up()] == [3, 0]
    site.decide("bantu", action="accept")
    site.decide("vatapi", action="withdraw", reason="wrong")
    assert catch_up() == 2
    set_rights(site, "teacher.example", public=["lyric"])
    assert catch_up() == 1
    set_rights(site, "teacher.example", credit="By leave of the teacher")
    assert catch_up() == 1
    rebuild(site.store, service_class("projector"))
    assert catch_up() == 4
    assert site.public.get("/v1/changes?since=yesterday").status_code == 422


def test_the_downloads_hold_the_same_and_no_cell_is_a_formula(site, tmp_path):
    site.decide("gananatha", "edits", field="title", value="=HYPERLINK(1) <b>&")
    assert_same_data(*(download(site, each) for each in ("jsonl", "csv", "sqlite")))
    assert "'=HYPERLINK" in download(site, "csv").decode()
    Grantha(site.store.settings)("export", "--format", "tei", "--output", tmp_path / "canon.xml")
    assert (tmp_path / "canon.xml").read_bytes() == download(site, "xml")
    assert "=HYPERLINK(1) <b>&" in etree.parse(tmp_path / "canon.xml").xpath(
        "//t:title/text()", namespaces=TEI
    )


def test_the_tei_has_stanzas_and_each_reading_names_a_witness(site):
    other = (SAMPLES / "guru-guha.blogspot.com/maha-ganapatim.html").read_text()
    site.upload("other.example", other_html=re.sub("(?i)mUshika|mUSika", "kunjara", other).encode())
    site.decide("maha ganapatim", action="accept")
    tei = etree.fromstring(download(site, "xml"))
    assert len(tei.xpath("t:TEI", namespaces=TEI)) == 3 and tei.xpath(
        "//t:lg[@type='pallavi']/t:l", namespaces=TEI
    )
    named = {f"#{each}" for each in tei.xpath("//t:listWit/t:witness/@xml:id", namespaces=TEI)}
    pointers = " ".join(tei.xpath("//t:app/*/@wit", namespaces=TEI)).split()
    assert pointers and named.issuperset(pointers)


def test_the_tei_is_valid(shared_site, corpus):
    assert faults_of_tei(download(shared_site, "xml"), corpus) == []


def test_other_sites_may_read_and_caches_may_ask(shared_site):
    public = shared_site.public
    for address in ("/v1/krithis", "/downloads/canon.csv", "/songs", "/feed.xml"):
        tag = public.get(address).headers["etag"]
        assert public.get(address, headers={"If-None-Match": tag}).status_code == 304
    assert public.get("/v1/ragas").headers["access-control-allow-origin"] == "*"
    assert public.options("/v1/changes").status_code == 204
    assert "access-control-allow-origin" not in shared_site.get("krithis").headers
    assert "rga" in public.get("/v1/krithis?rga=todi").headers["warning"]
    assert "warning" not in public.get("/v1/krithis?raga=todi").headers


@pytest.mark.parametrize(
    ("address", "wanted"),
    [
        ("/v1/ragas/hamsadhvani", {"mela": 29, "krithis": 1}),
        ("/v1/composers/tyagaraja", {"krithis": 1}),
        ("/v1/deities/ganesha", {"krithis": 2}),
    ],
)
def test_a_subject_has_its_facts_and_counts_only_the_canon(shared_site, address, wanted):
    assert wanted.items() <= shared_site.public.get(address).json().items()


def test_no_documented_parameter_is_called_unknown(shared_site):
    asked = 0
    for path, methods in shared_site.public.get("/v1/openapi.json").json()["paths"].items():
        names = [
            each["name"] for each in methods.get("get", {}).get("parameters", ()) if each["in"] == "query"
        ]
        if names and "{" not in path:
            answer = shared_site.get(shared_site.url + path, params=dict.fromkeys([*names, "stray"], "1"))
            assert answer.headers["warning"].endswith('ignored: stray"'), path
            asked += 1
    assert asked > 10
