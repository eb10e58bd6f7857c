"""The main journeys in a real browser. Each screen's pictures are left in the test's folder, to look at."""

import os
import shutil
from pathlib import Path

import pytest
from support.app import NOTICE, QUESTION, premises, running_app
from support.server import Raw, chunk
from support.sessions import write_folder

from notebound.answering.neural.catalogue import FOR_QUESTIONS
from notebound.base.config.settings import Settings
from notebound.models.scripted import call

pytestmark = pytest.mark.slow
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
AXE = CACHE / "notebound-tests/axe/node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs Chromium")
    if not AXE.is_file():
        pytest.skip("needs axe-core: run .ci/install-axe")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 760})
    page.set_default_timeout(60_000)
    page.incidents = []
    for event in ("dialog", "pageerror"):
        page.on(event, lambda incident: page.incidents.append(incident))
    yield page
    page.context.close()
    assert page.incidents == []


@pytest.fixture
def look(page, tmp_path):
    """Holds the screen to axe's rules in both themes, and to the window's width."""

    def check(name):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text("utf-8"))
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            page.screenshot(path=tmp_path / f"{name}-{theme}.png")
            for fault in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]:
                if fault["impact"] in ("serious", "critical"):
                    page.incidents.append((name, theme, fault["id"], fault["nodes"][0]["html"]))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).last.press("Enter")


def type_in(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def test_from_no_folder_to_a_quote_on_its_page_and_a_note(page, look, tmp_path):
    with running_app() as app:
        page.goto(app.address)
        page.get_by_text("Or drop files").wait_for()
        look("welcome")
        press(page, "Choose a folder")
        page.locator(".browser button").first.wait_for()
        look("folder")
        type_in(page, "Paste its path", str(premises(tmp_path / "Premises")))
        page.get_by_text("3 documents").wait_for()
        look("start")
        type_in(page, "Your question", QUESTION)
        page.locator(".page mark").wait_for()
        assert NOTICE in page.locator(".quote").first.inner_text()
        assert page.get_by_label("Page", exact=True).input_value() == "2"
        look("answer")

        page.get_by_label("Your question").fill("Who won the chess tournament?")
        page.reload()
        page.locator(".words span", has_text="roof").select_text()
        page.get_by_role("button", name="Keep as a note").click()
        press(page, "Ask")
        page.locator("[data-verdict=not_found]").wait_for()
        press(page, "Notes")
        page.get_by_text("From lease.pdf, page 2: “roof.”").wait_for()
        look("notes")
        press(page, "Edit")
        page.get_by_label("The note", exact=True).fill("Ask about the gutters.")
        press(page, "Save")
        page.locator(".note", has_text="Ask about the gutters.").wait_for()
        press(page, "Delete")
        press(page, "Delete")
        page.get_by_text("Not checked", exact=True).wait_for(state="detached")
        page.go_back()
        page.locator(".page mark").wait_for()
        press(page, "Download")
        with page.expect_download() as download:
            press(page, "Markdown (.md)")
        assert NOTICE in download.value.path().read_text("utf-8")
        press(page, "Download")
        page.get_by_label("In a zip file").check()
        look("download")
        with page.expect_download() as download:
            press(page, "Word (.docx)")
        assert download.value.suggested_filename == "answer.zip"

        press(page, "History", "link")
        press(page, "Rename")
        type_in(page, "Title", "Notice period")
        page.get_by_role("link", name="Notice period").wait_for()
        look("history")
        app.stop()
        page.get_by_text("notebound has stopped").wait_for()


def test_files_are_dropped_and_the_offer_of_small_models_is_taken_up(page, look, tmp_path, home):
    (home / "models" / ".asked").unlink()
    Settings().set("small_models", dict.fromkeys(FOR_QUESTIONS, str(tmp_path)))
    folder, devtools = premises(tmp_path / "Premises"), page.context.new_cdp_session(page)

    def drop(*paths):
        held = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 300, "data": held})

    with running_app(meaning="auto") as app:
        page.goto(app.address)
        page.get_by_text("Or drop files").wait_for()
        drop(folder)
        page.get_by_text("A folder is read where it lies").wait_for()
        drop(folder / "lease.pdf", folder / "services.docx")
        page.get_by_text("2 documents").wait_for()
        page.get_by_role("button", name="Fetch them").click()
        page.get_by_text("has no config.json").wait_for()
        look("offer")
        type_in(page, "Your question", QUESTION)
        assert NOTICE in page.locator(".quote").first.inner_text()


def test_documents_the_grid_and_two_versions_in_a_narrow_window(page, look, tmp_path):
    lease = "# Lease\n\n1. The rent is {} euros a month.\n\n2. The landlord repairs the roof.\n"
    folder = write_folder(
        premises(tmp_path / "Premises"), {"a.md": lease.format(900), "b.md": lease.format(950)}
    )
    page.set_viewport_size({"width": 800, "height": 760})
    with running_app(folder=folder) as app:
        page.goto(f"{app.address}#documents")
        page.get_by_text("1 file skipped").click()
        page.get_by_label("Tick a.md").check()
        page.get_by_label("Tick b.md").check()
        look("documents")
        page.get_by_label("Search").fill("parking")
        page.locator(".quote").click()
        page.locator("td mark", has_text="45 euros").wait_for()
        look("search")

        press(page, "Grid", "link")
        page.get_by_label("Questions to ask").fill("How much is the rent?\nWho won the chess tournament?")
        press(page, "Fill in the grid")
        page.locator(".cell").nth(3).wait_for()
        assert page.locator("tbody th").all_inner_texts() == ["a.md", "b.md"]
        look("grid")
        assert "950 euros" in app.get("grid", ending=".csv").text
        assert app.get("grid", ending=".xlsx").content.startswith(b"PK")
        page.locator("a.cell").last.click()
        assert "950 euros" in page.locator(".paper mark").inner_text()

        press(page, "Compare", "link")
        page.get_by_label("Earlier version").fill("a.md")
        type_in(page, "Later version", "b.md")
        assert [page.locator(tag).inner_text().strip() for tag in ("del", "ins")] == ["900", "950"]
        look("compare")
        page.locator(".change a").first.click()
        assert "900 euros" in page.locator(".paper mark").inner_text()

        press(page, "Documents", "link")
        page.get_by_label("Search").fill("")
        file = {"name": f"{MARKUP}.txt", "mimeType": "text/plain", "buffer": MARKUP.encode()}
        page.locator("[type=file]").set_input_files(file)
        page.get_by_role("link", name=f"{MARKUP}.txt").click()
        assert page.locator(".paper").inner_text() == MARKUP


def test_a_language_model_is_chosen_approved_steered_stopped_and_doubted(page, look, tmp_path, office, serve):
    answer = f"Notice is **three months** [n1]. The penalty is 900 euros [n1].\n\n{MARKUP}"
    stalled = Raw(events=[chunk(content="Notice is three mon")], then="stall")
    noting = call("add_note", text="Three months", source="lease.pdf", quote=NOTICE)
    server = serve([call("post", text="Dear landlord"), call("name_it"), noting, stalled, *[answer] * 3])
    with running_app(folder=premises(tmp_path / "Premises"), tools=[str(office.folder / "office.py")]) as app:
        page.goto(f"{app.address}#model")
        page.get_by_label("A language model").check()
        page.get_by_label("PROVIDER:NAME").fill("openai:test")
        page.get_by_label("OPENAI_API_KEY").fill("sk-only-for-this-test")
        press(page, "Save")
        page.get_by_text("Saved.").wait_for()
        look("model")

        press(page, "Ask", "link")
        type_in(page, "Your question", QUESTION)
        page.get_by_text("post needs your approval").wait_for()
        look("approval")
        type_in(page, "Your question", "Be brief.")
        press(page, "Allow once")
        type_in(page, "Which name?", "Unit 4")
        page.locator(".draft", has_text="Notice is three").wait_for()
        press(page, "Stop")
        page.locator("[data-verdict=stopped]").wait_for()
        look("stopped")
        press(page, "Resume")
        page.locator("[data-verdict=unsure]").wait_for()
        page.locator(".page mark").wait_for()
        look("doubted")

        assert "900" in page.locator(".answer .bar").inner_text()
        assert MARKUP in page.locator(".prose").inner_text()
        assert office.posted == ["Dear landlord"]
        assert "Be brief." in str(server.requests[-1].messages)
