import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.app import running_app

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
AXE = CACHE / "notebound-tests/axe/node_modules/axe-core/axe.min.js"
OVERFLOWING = """() => [...document.querySelectorAll("html, header, nav, .toolbar, .dock, .column, dialog")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className || each.tagName)"""


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs Chromium")
    if not AXE.is_file():
        pytest.skip("needs axe-core: run .ci/install-axe")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])


class User:
    """Someone at the app. `page` is their tab."""

    def __init__(self, context, stack):
        self._context, self._stack = context, stack
        self.incidents = []
        self.app = None
        self.page = self._new_page()

    def start(self, screen="ask", **options):
        """Starts the app, after stopping it if it runs."""
        self._stack.close()
        self.app = self._stack.enter_context(running_app(**options))
        self.page.goto(f"{self.app.address}#{screen}")
        return self.app

    def restart(self, **options):
        return self.start(self.page.url.partition("#")[2], **options)

    def second_tab(self):
        address, self.page = self.page.url, self._new_page()
        self.page.goto(address)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).last.press("Enter")

    def double_click(self, name):
        """As slowly as people do, so that the first click's work is done before the second."""
        self.page.get_by_role("button", name=name, exact=True).last.hover()
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.page.wait_for_timeout(250)

    def enter(self, label, text):
        self.page.get_by_label(label).fill(text)
        self.page.keyboard.press("Enter")

    def ask(self, question):
        """Returns the answer's element."""
        before = self.page.locator(".turn").count()
        self.enter("Your question", question)
        (answer := self.page.locator(".turn").nth(before).locator("[data-verdict]")).wait_for()
        return answer

    def sees(self, text, within="body"):
        self.page.locator(within).get_by_text(text).first.wait_for()

    def drop(self, *paths):
        devtools = self._context.new_cdp_session(self.page)
        held = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": held})

    def download(self, choice):
        self.press("Download")
        with self.page.expect_download() as download:
            self.press(choice)
        return download.value

    def look(self, name):
        """Holds the screen to axe's rules in both themes, and to three widths.

        With NOTEBOUND_PICTURES, each is saved in that folder to look at.
        """
        page, pictures = self.page, os.environ.get("NOTEBOUND_PICTURES")
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text("utf-8"))
        for width, theme in [(width, theme) for width in (390, 800, 1280) for theme in ("dark", "light")]:
            page.set_viewport_size({"width": width, "height": 760})
            page.emulate_media(color_scheme=theme)
            self.incidents += [(name, width, "overflows", each) for each in page.evaluate(OVERFLOWING)]
            if pictures:
                page.screenshot(path=f"{pictures}/{name}-{width}-{theme}.png")
            if (width, theme) in ((390, "dark"), (1280, "light")):
                for fault in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]:
                    if fault["impact"] in ("serious", "critical"):
                        self.incidents.append((name, width, fault["id"], fault["nodes"][0]["html"]))

    def _new_page(self):
        page = self._context.new_page()
        for event in ("dialog", "pageerror"):
            page.on(event, lambda incident: self.incidents.append(incident))
        return page


@pytest.fixture
def user(browser):
    context = browser.new_context(
        viewport={"width": 1280, "height": 760}, locale="en-US", timezone_id="America/Los_Angeles"
    )
    context.set_default_timeout(60_000)
    with ExitStack() as stack:
        yield (user := User(context, stack))
        context.close()
    assert user.incidents == []
