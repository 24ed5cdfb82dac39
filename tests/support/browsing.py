"""What a person does in the browser."""

import shutil

from playwright.sync_api import expect

from tests.support.desk import TOKENS

expect.set_options(timeout=30_000)

_NEEDLESS_FEATURES = (
    # Chromium makes a new frame or process for each page, and keeps one more process in reserve.
    "RenderDocument,ProactivelySwapBrowsingInstance,BackForwardCache,SpareRendererForSitePerProcess",
    # It renders its own address bar as a web page, even when it is headless.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI",
    # Our list replaces Playwright's, so it repeats those of Playwright's that matter here.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades",
    "Translate,OptimizationHints,MediaRouter,LensOverlay",
    "NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled",
)
CHEAP_BROWSER = ["--disable-gpu", f"--disable-features={','.join(_NEEDLESS_FEATURES)}"]


def chromium(playwright):
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    channel = None if program else "chrome"
    return playwright.chromium.launch(executable_path=program, channel=channel, args=CHEAP_BROWSER)


def sign_in(tab, desk, role="curator", then="/"):
    tab.goto(f"{desk.url}/sign-in?token={TOKENS[role]}&then={then}")


def press(tab, name, within=None, *, sure=False):
    """Clicks a button, and waits for the page that follows."""
    with tab.expect_navigation():
        (within or tab).get_by_role("button", name=name).first.click()
        if sure:
            tab.get_by_role("button", name="Go ahead").click()
