import shutil

import pytest
from playwright.sync_api import sync_playwright

# The first is Chromium without its windows and toolbars, which cost more than most pages do.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def chromium(playwright):
    found = filter(None, map(shutil.which, BROWSERS))
    return playwright.chromium.launch(executable_path=next(found, None), args=[*FLAGS, "--process-per-site"])


@pytest.fixture(scope="package")
def browser(solr_env):
    """While it is open, Playwright holds the event loop that downloads need; so Solr is fetched first."""
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture(scope="package")
def first_tab(browser):
    """It stays open, and keeps alive the process of the later ones, in which Plotly is compiled once."""
    with browser.new_context(viewport={"width": 1280, "height": 900}, locale="en") as context:
        page = context.new_page()
        page.route("**", lambda request: request.fulfill(content_type="text/html", body=""))
        page.goto("http://127.0.0.1/")
        yield page


@pytest.fixture
def window(first_tab):
    """Where a test opens tabs. They are closed after it, and their cookies forgotten."""
    yield (context := first_tab.context)
    for page in set(context.pages) - {first_tab}:
        page.close()
    context.clear_cookies()
    context.clear_permissions()


@pytest.fixture
def tab(window):
    """A browser tab. The test fails on any console error, dialog, or request that leaves this machine."""
    faults = []
    with window.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request",
            lambda sent: (
                sent.url.startswith("http") and "//127.0.0.1:" not in sent.url and faults.append(sent.url)
            ),
        )
        yield page
    assert not faults
