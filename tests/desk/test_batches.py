"""A batch's page holds still, reads well, and offers only what can be done."""

import threading
from itertools import islice

from playwright.sync_api import expect

from tests.support.browsing import press, sign_in
from tests.support.command import Grantha
from tests.support.desk import LYRIC, OTHER_LYRIC, open_desk
from tests.support.invented import works, write_book
from tests.support.site import serving


def test_a_running_batchs_buttons_stay_in_place_while_its_figures_change(tab, store, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0.01")
    turns = threading.Semaphore(0)

    def lost():
        turns.acquire(timeout=60)
        return 404

    with serving({"/a.html": lost, "/b.html": lost}) as site, open_desk(store) as desk:
        batch = desk.post("imports", json={"urls": [f"{site.url}/a.html", f"{site.url}/b.html"]}).json()
        sign_in(tab, desk, then=f"/imports/{batch['correlationId']}")
        pause = tab.get_by_role("button", name="Pause").element_handle()
        place = pause.bounding_box()
        pause.focus()
        turns.release()
        expect(tab.get_by_role("button", name="Retry the failed")).to_be_visible()
        assert pause.evaluate("button => button === document.activeElement")
        assert pause.bounding_box() == place
        turns.release()
        expect(tab.locator("h1")).to_contain_text("finished")
        expect(tab.locator("#batch button")).to_have_text(["Retry the failed", "Finalize"])
        assert tab.locator("#batch").get_attribute("data-refresh") is None


def test_a_batch_shows_its_pages_and_its_files_by_their_names(tab, desk, tmp_path):
    book = write_book(tmp_path / "book.pdf", islice(works(3), 12)).read_bytes()
    files, data = [("files", ("ಕೃತಿ ಮಾಲೆ 100%.pdf", book))], {"pages": "1-2", "source": "a.example"}
    batch = desk.post("imports/files", files=files, data=data).json()["correlationId"]
    desk.settle()
    sign_in(tab, desk, then=f"/imports/{batch}")
    expect(tab.locator(".head").first).to_contain_text("for pages 1-2")
    expect(tab.locator("#documents td.breaks").first).to_contain_text("ಕೃತಿ ಮಾಲೆ 100%.pdf pages 1-2")
    assert desk.read(f"imports/{batch}")["pages"] == "1-2"


def test_each_front_says_how_a_batch_with_waiting_krithis_is_finalized_there(tab, desk):
    at_the_desk, by_command = (desk.upload("blog.example", a_txt=each) for each in (LYRIC, OTHER_LYRIC))
    assert desk.do(f"imports/{at_the_desk}/orders", 409, action="finalize")["confirm"] == "force"
    sign_in(tab, desk, then=f"/imports/{at_the_desk}")
    tab.get_by_role("button", name="Finalize").click()
    tab.get_by_role("button", name="Go ahead").click()
    expect(tab.locator("dialog")).to_contain_text("1 of its krithis still waits")
    press(tab, "Go ahead")
    expect(tab.locator("h1")).to_contain_text("finalized")

    command = Grantha(desk.store.settings)
    assert "give --force" in command("batch", "finalize", by_command, code=2).stderr
    command("batch", "finalize", by_command, "--force")
    assert desk.read(f"imports/{by_command}")["state"] == "finalized"
