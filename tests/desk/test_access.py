import re
import subprocess

import httpx
import pytest

from grantha_desk.access import users_in
from grantha_runtime.errors import Misconfigured
from tests.support.command import Grantha
from tests.support.desk import TOKENS, bearer

FOR_VIEWERS = {
    f"/v1/admin/{it}" for it in ("krithis/x/edit-preview", "documents/x/proof", "documents/x/survey")
}


@pytest.fixture
def stranger(shared_desk):
    with httpx.Client(base_url=shared_desk.url, timeout=120, trust_env=False) as client:
        yield client


def test_every_admin_route_refuses_a_missing_token_and_a_lower_role(stranger):
    paths = stranger.get("/v1/openapi.json").json()["paths"]
    routes = [
        (method, re.sub("{.*?}", "x", path)) for path in paths for method in paths[path] if "/admin/" in path
    ]
    assert len(routes) > 40
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            refusal = stranger.request(method, path, headers=headers)
            assert (refusal.status_code, refusal.headers["content-type"]) == (
                401,
                "application/problem+json",
            ), path
        needed = (
            "viewer"
            if method == "get" or path in FOR_VIEWERS
            else "admin"
            if "/sources" in path
            else "curator"
        )
        refused = [
            role for role in TOKENS if stranger.request(method, path, headers=bearer(role)).status_code == 403
        ]
        assert refused == list(TOKENS)[: list(TOKENS).index(needed)], path


def test_a_session_changes_nothing_without_its_csrf_token(stranger):
    assert stranger.get("/queue").headers["location"] == "/sign-in?then=%2Fqueue"
    assert stranger.post("/sign-in", data={"token": "wrong"}).status_code == 401
    signed_in = stranger.post("/sign-in", data={"token": TOKENS["curator"], "then": "//elsewhere.example"})
    assert signed_in.headers["location"] == "/"
    assert (
        "HttpOnly" in signed_in.headers["set-cookie"]
        and TOKENS["curator"] not in signed_in.headers["set-cookie"]
    )

    page = stranger.get("/queue")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    own = re.search('csrf-token" content="(.*?)"', page.text)[1]
    statuses = [
        stranger.post("/v1/admin/quality/audits", headers={"X-CSRF-Token": t}).status_code
        for t in ("", "x", own)
    ]
    assert statuses == [403, 403, 200]


def test_only_the_published_canon_is_public(stranger, shared_desk):
    listed = stranger.get("/v1/krithis").json()
    assert listed["total"] == len(listed["items"]) == 2
    assert stranger.get("/v1/krithis", params={"q": "bantu"}).json()["items"] == []
    assert stranger.get(f"/v1/krithis/{shared_desk.krithi('bantu')['id']}").status_code == 404
    assert stranger.get(f"/v1/krithis/{listed['items'][0]['id']}").json() == listed["items"][0]


def test_no_route_reads_a_path_that_a_client_names(shared_desk, tmp_path):
    (tmp_path / "own.txt").write_text("pallavi\nvAtApi gaNapatiM")
    names = [str(tmp_path / "own.txt"), (tmp_path / "own.txt").as_uri()]
    manifest = "\n".join(["url", *names])
    for batch in (
        shared_desk.do("imports", urls=names)["correlationId"],
        shared_desk.upload("", list_csv=manifest),
    ):
        assert [item["outcome"] for item in shared_desk.read(f"imports/{batch}/items")["items"]] == [
            "failed"
        ] * 2


def test_a_large_body_is_refused_unread(shared_desk):
    assert shared_desk.post("names", content=b" " * 2**21).status_code == 413


@pytest.mark.parametrize("setting", ["a:admin:short", "a:owner:0123456789abcdef", "0123456789abcdef"])
def test_a_wrong_token_setting_is_named_and_not_shown(setting):
    with pytest.raises(Misconfigured, match="Entry 1 of GRANTHA_TOKENS") as error:
        users_in(setting)
    assert setting not in str(error.value)


def test_serve_binds_loopback_and_prints_a_link_that_signs_in(settings):
    with Grantha(settings).start("serve", "--port", 0, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            assert "The catalogue is empty" in httpx.get(link, follow_redirects=True, trust_env=False).text
        finally:
            process.terminate()
    assert process.returncode == 0
