"""Real Chromium, driven by Playwright."""

import html
import os
import shutil
from pathlib import Path

import pytest

SIZES = {
    name: {"width": width, "height": height}
    for name, width, height in [
        ("hall", 1280, 720),
        ("low projector", 1280, 600),
        ("laptop", 1366, 641),
        ("phone", 390, 664),
        ("small phone", 320, 568),
        ("phone sideways", 844, 340),
    ]
}


def program(*names):
    """The path of the first that is installed."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        assert not os.environ.get("CI"), f"CI needs {names[0]}"
        pytest.skip(f"needs {names[0]} on the PATH")
    return found


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, ignore_default_args=["--hide-scrollbars"]
        )


@pytest.fixture
def opened(browser, vspace):
    """Draws a page and opens it. A script's error, or any request for more, fails the test."""
    contexts, problems = [], []

    def open_page(*options, size="hall", **settings):
        if options:
            done = vspace("draw -o x.html", *options)
            assert done.code == 0, done.err
        is_phone = "phone" in size
        contexts.append(
            browser.new_context(
                viewport=SIZES[size], is_mobile=is_phone, has_touch=is_phone, **settings
            )
        )
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.is_navigation_request() or problems.append(r.url))
        page.goto(Path("x.html").resolve().as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def step(page):
    return int(page.text_content("#position").split()[1])


def open_in_frame(page):
    """The same page inside another, where it has no address, storage, forms or dialogs."""
    markup = html.escape(Path("x.html").read_text(), quote=True)
    page.goto("about:blank")
    page.set_content(f'<iframe sandbox="allow-scripts" width=1100 height=600 srcdoc="{markup}">')
    return page.frames[1]
