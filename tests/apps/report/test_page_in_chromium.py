import shutil

import pytest
from support.reports import CRANE, CULVERT, HOSTILE, hostile, notebound, two_sources

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def opened(browser, tmp_path):
    def open_report(session, **options):
        notebound("report", session, "--output", tmp_path / "report.html")
        page = browser.new_page(offline=True, **options)
        page.incidents = []
        page.on("request", lambda request: request.is_navigation_request() or page.incidents.append(request))
        for event in ("dialog", "console", "pageerror"):
            page.on(event, lambda incident: page.incidents.append(incident))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_report


def colour(page, selector, name="backgroundColor"):
    written = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{name}")
    return [float(part) for part in written.partition("(")[2].rstrip(")").split(",")]


@pytest.mark.parametrize("width", [1280, 360])
def test_a_click_on_a_citation_shows_its_quote_in_its_surroundings(opened, tmp_path, width):
    folder, session = two_sources(tmp_path)
    page = opened(session, viewport={"width": width, "height": 640})
    assert not page.get_by_text("Before it.").is_visible()
    page.locator(".cite").nth(0).click()
    shown = page.locator(":popover-open")
    assert shown.locator("mark").inner_text() == CRANE
    assert shown.locator("blockquote").inner_text() == f"Before it.\n{CRANE}\nAfter it."
    assert colour(page, ":popover-open mark") != colour(page, "#source-2 mark")
    page.locator(".cite").nth(1).click()
    assert shown.locator("mark").inner_text() == CULVERT
    assert shown.locator("a").evaluate("a => a.href") == (folder / "survey 1.pdf").as_uri() + "#page=2"
    box = shown.bounding_box()
    assert (
        min(box["x"], box["y"]) >= 0 and box["x"] + box["width"] <= width and box["y"] + box["height"] < 641
    )
    assert not page.incidents


def test_the_keyboard_alone_opens_and_closes_a_quote_with_scripts_off(opened, tmp_path):
    page = opened(two_sources(tmp_path)[1], java_script_enabled=False)
    for key in ("Tab", "Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator(":popover-open mark").inner_text() == CULVERT
    assert page.locator(":focus").inner_text() == "survey 1.pdf, page 2"
    page.keyboard.press("Escape")
    assert page.locator(":popover-open").count() == 0
    assert page.locator(":focus").inner_text() == "2"


def test_hostile_text_is_inert_and_fits_a_phone(opened, tmp_path):
    page = opened(hostile(tmp_path), viewport={"width": 360, "height": 640})
    for summary in page.locator("summary").all():
        summary.click()
    page.locator(".cite").first.click()
    assert page.locator(":popover-open mark").inner_text() == HOSTILE
    assert page.title().startswith("<script>")
    assert page.locator("script, img, a[href^='javascript' i]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not page.incidents


def test_dark_mode_is_dark_and_print_is_light_with_every_quote(opened, tmp_path):
    page = opened(two_sources(tmp_path)[1], color_scheme="dark")
    assert max(colour(page, "body")) < 60 and min(colour(page, "body", "color")) > 200
    assert not page.locator("#skipped li").is_visible()
    page.emulate_media(media="print")
    assert min(colour(page, "body")) == 255 and max(colour(page, "body", "color")) < 60
    assert all(text in page.locator("body").inner_text() for text in (CRANE, CULVERT, "void.txt"))
