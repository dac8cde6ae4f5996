"""Headless Chromium. Import both fixtures."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        program = program or driver.chromium.executable_path
        if not os.path.exists(program):
            pytest.skip("Chromium is not installed")
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a file or an address. It must fetch nothing else, and raise no error."""
    pages, troubles = [], []

    def open_page(place, **options):
        url = place if isinstance(place, str) else place.as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", troubles.append)
        page.on("console", lambda line: "Security Policy" in line.text and troubles.append(line))
        page.on("request", lambda request: is_own(request.url, url) or troubles.append(request))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert troubles == []


def is_own(requested, url):
    """A blob is made by the page itself."""
    return requested == url or requested.startswith("blob:")
