"""A real browser, which can reach nothing but files and this machine's own servers."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

QUIET_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
DESKTOP = {"width": 1280, "height": 900}


def is_local(url):
    parts = urlsplit(url)
    loopback = ("127.0.0.1", "::1", "localhost")
    return parts.scheme in ("file", "data", "blob") or parts.hostname in loopback


# Not for the whole session: Playwright's event loop would be running in every later test.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Opens a page, with any of Playwright's context options.

    `page.blocked` lists the requests that were stopped, and `page.errors` what the page complained
    of, which includes anything that its Content-Security-Policy refused.
    """
    contexts = []

    def open_page(**options):
        context = browser.new_context(**{"viewport": DESKTOP, "service_workers": "block"} | options)
        contexts.append(context)
        page = context.new_page()
        page.blocked, page.errors = [], []

        def block(route):
            page.blocked.append(route.request.url)
            route.abort()

        context.route(lambda url: not is_local(url), block)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda entry: entry.type == "error" and page.errors.append(entry.text))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
