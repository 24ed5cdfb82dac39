"""As each role, every page opens, fits a phone, and offers only controls that work."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import Error

from grantha_desk._access import ROLES
from tests.support.browsing import sign_in
from tests.support.desk import LYRIC, OTHER_LYRIC

BUTTONS = "main :is(form[data-api] button:not([type=button]), button[hx-post], form[hx-post] button)"
ABOUT = """buttons => buttons.map(button => {
    const form = button.form;
    const route = button.getAttribute('hx-post') ?? form.dataset.api ?? form.getAttribute('hx-post');
    return [route, button.value, form?.elements.field?.value, form?.elements.verdict?.value].join(' ');
})"""
FILL_AND_PRESS = """button => {
    for (const field of button.form?.querySelectorAll('[required]') ?? []) {
        if (!field.value && field.type !== 'file') field.value = field.type === 'number' ? 3 : 'Todi';
    }
    if (button.form) button.form.noValidate = true;
    button.click();
}"""


def kind_of(text):
    return re.sub(r"[0-9a-f-]{36}|(?<!queue)(?<!audit)=[^&]*|(?<=ragas/).*", "", text)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("role", ROLES)
def test_every_page_and_every_control(browser, desk, role):
    desk.upload_samples()
    desk.upload("blog.example", a_txt=f"Raga: Lakshmipriya\n{LYRIC}\nDownload audio", empty_txt=" ")
    desk.do(
        "transcriptions", source="a/book", citation="p. 4", title="akhila", raga="Nosuch", lyric=OTHER_LYRIC
    )
    desk.do("names", verdict="new", kind="raga", name="Nosuch")
    desk.do("quality/audits")
    faults, waiting, seen = [], ["/", "/transcribe"], set()
    with browser.new_page(viewport={"width": 390, "height": 800}) as tab:
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on(
            "response",
            lambda r: r.status not in (200, 303, 304, 409, 422) and faults.append((r.status, r.url)),
        )
        sign_in(tab, desk, role)
        for path in waiting:
            tab.goto(desk.url + path)
            assert tab.evaluate("document.documentElement.scrollWidth") <= 390, path
            for link in tab.eval_on_selector_all(
                "a[href^='/']", "all => all.map(a => a.getAttribute('href'))"
            ):
                kind = link if re.fullmatch("/review/[^?/]+", link) else kind_of(link)
                if kind not in seen and not link.startswith(("/v1/", "/home")):
                    seen.add(kind)
                    waiting.append(link)
        assert {"/krithis//sheet", "/ragas/", "/imports/", "/sources", "/names/settled", "/pipeline"} <= seen

        tried = set()
        for path in reversed(waiting):
            while True:
                tab.goto(desk.url + path)
                offered = [*map(kind_of, tab.eval_on_selector_all(BUTTONS, ABOUT))]
                if not (kind := next((each for each in offered if each not in tried), None)):
                    break
                tried.add(kind)
                with tab.expect_response(lambda answer: answer.request.method == "POST", timeout=120_000):
                    tab.locator(BUTTONS).nth(offered.index(kind)).evaluate(FILL_AND_PRESS)
                    with suppress(Error):
                        tab.evaluate("document.querySelector('dialog[open] [value=confirm]')?.click()")
                with suppress(Error):
                    tab.wait_for_function("!document.querySelector('[aria-busy], .htmx-request')")
                    assert not re.search(r'\{"|Input should', tab.inner_text("body")), kind
                desk.settle()
    assert faults == []
    assert len(tried) > 25 if role != "viewer" else not tried


def test_a_link_into_the_api_that_fails_is_a_page(page, shared_desk):
    sign_in(page, shared_desk)
    assert page.goto(f"{shared_desk.url}/v1/admin/witnesses/none/snapshot").status == 404
    assert page.locator("h1").inner_text() == "Not Found"
