"""What a person does in the browser."""

from playwright.sync_api import expect

from tests.support.desk import TOKENS

expect.set_options(timeout=30_000)


def sign_in(tab, desk, role="curator", then="/"):
    tab.goto(f"{desk.url}/sign-in?token={TOKENS[role]}&then={then}")


def press(tab, name, within=None, *, sure=False):
    """Clicks a button, and waits for the page that follows."""
    with tab.expect_navigation():
        (within or tab).get_by_role("button", name=name).first.click()
        if sure:
            tab.get_by_role("button", name="Go ahead").click()
