"""A real `feedsite demo`, seen through the machine's Chromium."""

import os
import re
import secrets
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.launcher.shell import Shell
from tests.support.programs import require_program

PASSWORD = "a long and odd phrase"
DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 375, "height": 760}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        program = require_program(*BROWSERS, playwright.chromium.executable_path)
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def demo(browser, tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("browser"))
    try:
        launcher = shell.launch("demo", FEED_RATE_SIGNUP="1000/60", FEED_RATE_REPORT="2/3600")
        yield shell
        assert not re.search("Traceback|ERROR", launcher.output)
    finally:
        shell.close()


class Window:
    def __init__(self, page):
        self.page, self.errors, self.handle = page, [], None
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def log_in_as(self, handle):
        self.page.goto("/login")
        self.page.locator(f"button[value={handle}]").click()
        self.page.wait_for_url("/")
        self.handle = handle

    def sign_up(self, name="Someone New"):
        self.handle = f"new_{secrets.token_hex(4)}"
        self.page.goto("/signup")
        self.page.get_by_label("Name").fill(name)
        self.page.get_by_label("Handle").fill(self.handle)
        self.page.get_by_label("Password").fill(PASSWORD)
        self.press("Sign up")
        self.page.wait_for_url("/")

    def press(self, name, within=None):
        (within or self.page.locator("main")).get_by_role("button", name=name).click()

    def post(self, text):
        self.page.get_by_label("What is new?").fill(text)
        self.press("Post", self.page.locator("#composer"))
        expect(card := self.card(text[:40])).to_be_visible()
        return card

    def follow(self, handle):
        self.page.goto(f"/@{handle}")
        self.press("ollow")
        expect(self.page.locator("main .follow.plain")).to_be_visible()

    def card(self, text):
        return self.page.locator("article", has_text=text).first

    def choose(self, card, name):
        card.get_by_label("More").first.click()
        card.get_by_role("link", name=name).click()

    def expect_errors(self, *statuses):
        """Chromium logs every response that is an error, even one that the page handles."""
        assert len(self.errors) == len(statuses), self.errors
        assert all(str(s) in error for s, error in zip(statuses, self.errors, strict=True))
        self.errors.clear()

    def check_looks(self, name):
        """Set SCREENSHOTS to a directory to keep a picture of each."""
        page = self.page
        page.wait_for_function("() => document.getAnimations().length == 0")
        for theme, size, is_audited in [
            ("light", PHONE, False),
            ("dark", DESKTOP, False),
            ("dark", PHONE, True),
            ("light", DESKTOP, True),
        ]:
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            page.set_viewport_size(size)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{name} {theme} {size['width']}.png")
            if is_audited:
                found = Axe().run(page).response["violations"]
                serious = [v for v in found if v["impact"] in ("serious", "critical")]
                assert [(name, v["id"], v["nodes"][0]["html"]) for v in serious] == []


@pytest.fixture
def open_window(browser, demo):
    windows = []

    def open_one(**options):
        context = browser.new_context(base_url=demo.url, viewport=DESKTOP, **options)
        context.set_default_timeout(15_000)
        windows.append(Window(context.new_page()))
        return windows[-1]

    yield open_one
    errors = [error for window in windows for error in window.errors]
    for window in windows:
        window.page.context.close()
    assert errors == []


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def pair(open_window):
    """A writer, and a reader who follows them and no one else."""
    writer, reader = open_window(), open_window()
    writer.sign_up("The Writer"), reader.sign_up("The Reader")
    reader.follow(writer.handle)
    return writer, reader
