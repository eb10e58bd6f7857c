"""Conversations: which documents they search, what waits, their notes, and their list."""

import asyncio
import re
import threading
import zipfile

import pytest
from support.app import NOTICE, QUESTION, expect, premises
from support.server import Raw, chunk
from support.sessions import write_folder

from notebound.models.keyless.base import KeylessModel
from notebound.models.scripted import call

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
RENT = "How much is the monthly rent?"


@pytest.fixture
def leases(tmp_path):
    rents = {"Alder": 900, "Birch": 750, "Cedar": 610}
    text = (
        "# Lease of {0} House\n\nThe monthly rent of {0} House is {1} euros.\n\nThe deposit is 1,{1} euros.\n"
    )
    return write_folder(tmp_path / "Leases", {f"{n.lower()}.md": text.format(n, r) for n, r in rents.items()})


def test_from_no_folder_to_a_quote_on_its_page(user, tmp_path):
    page, app = user.page, user.start()
    user.sees("Or drop files")
    user.look("welcome")
    user.press("Choose a folder")
    page.locator(".browser button").first.wait_for()
    user.look("folder")
    user.enter("Paste its path", str(premises(tmp_path / "Premises")))
    user.sees("3 documents")
    user.look("start")
    assert NOTICE in user.ask(QUESTION).inner_text()
    user.sees("not searched. Documents says why.", ".answer")
    page.locator(".page mark").wait_for()
    assert page.get_by_label("Page", exact=True).input_value() == "2"
    user.look("answer-and-source")
    page.keyboard.press("Escape")
    user.look("answer")
    app.stop()
    user.sees("notebound has stopped")


def test_a_file_that_is_dropped_into_a_conversation_joins_it(user, leases, tmp_path):
    user.start(folder=leases)
    user.ask("How much is the monthly rent of Alder House?")
    user.drop(write_folder(tmp_path / "new", {"elm.md": "The monthly rent is 333 euros."}) / "elm.md")
    user.sees("Only in elm.md", ".composer")
    user.restart(folder=leases)
    user.sees("Only in elm.md", ".composer")
    answer = user.ask(RENT)
    assert "333 euros" in answer.inner_text() and "Alder" not in answer.inner_text()
    answer.locator(".quote").first.click()
    user.sees("333 euros", ".paper mark")


def test_ticks_and_a_half_typed_question_outlast_a_drop_a_second_tab_and_a_restart(user, leases, tmp_path):
    user.start("documents", folder=leases)
    user.page.get_by_label("Tick birch.md").check()
    user.page.get_by_label("Tick cedar.md").check()
    user.sees("2 documents ticked")
    user.press("Ask about these", "link")
    assert "900" not in user.ask(RENT).inner_text()
    user.page.get_by_label("Your question").press_sequentially("And the deposit")
    user.page.reload()
    for step in (user.second_tab, lambda: user.restart(folder=leases)):
        step()
        user.sees("Only in birch.md and cedar.md", ".composer")
        expect(user.page.get_by_label("Your question")).to_have_value("And the deposit")
    assert "900" not in user.ask("How much is the deposit?").inner_text()

    user.drop(write_folder(tmp_path / "new", {"elm.md": "The monthly rent is 333 euros."}) / "elm.md")
    user.sees("Only in 3 documents", ".composer")
    user.press("Documents", "link")
    expect(user.page.locator("input:checked")).to_have_count(3)


def test_the_box_says_where_a_follow_up_will_look_and_that_can_be_cleared(user, leases):
    user.start(folder=leases)
    user.ask("How much is the monthly rent in the Alder lease?")
    user.sees("Still in alder.md", ".composer")
    assert "1,750" not in user.ask("How much is the deposit?").inner_text()
    user.press("Clear")
    user.page.reload()
    user.sees("In all documents", ".composer")
    assert "Looked only in" not in user.ask("How much is the deposit?").inner_text()


def test_questions_that_are_sent_during_a_run_wait_in_view_and_outlast_a_stop(user, leases, monkeypatch):
    monkeypatch.setattr(
        KeylessModel, "reply", lambda *_: asyncio.Event().wait()
    )  # A run that takes its time.
    user.start(folder=leases)
    user.enter("Your question", "Which leases are there?")
    user.sees("Working…")
    for question in ("Which is the largest?", "A slip of the finger", "Which is the smallest?"):
        user.enter("Your question", question)
        user.sees(question, ".waiting")
    user.press("Stop")
    user.page.locator("[data-verdict=stopped]").wait_for()
    user.restart(folder=leases)
    user.page.locator(".waiting", has_text="A slip").get_by_text("Remove").click()
    expect(user.page.locator(".waiting")).to_contain_text(["largest", "smallest"])
    expect(user.page.locator(".waiting")).to_have_count(2)
    user.press("Ask now")
    user.sees("Which is the largest?", ".turns")
    expect(user.page.locator(".waiting")).to_contain_text(["smallest"])


def test_a_language_model_plans_is_approved_steered_stopped_and_doubted(user, tmp_path, office, serve):
    answer = f"Notice is **three months** [n1]. The penalty is 900 euros [n1].\n\n{MARKUP}"
    stalled = Raw(events=[chunk(content="Notice is three mon")], then="stall")
    noting = call("add_note", text="Three months", source="lease.pdf", quote=NOTICE)
    plan = call("plan", items=[{"text": "Write to the landlord", "done": True}, {"text": "Read the lease"}])
    server = serve(
        [plan, call("post", text="Dear landlord"), call("name_it"), noting, stalled, *[answer] * 9]
    )
    page, tools = user.page, [str(office.folder / "office.py")]
    user.start(folder=premises(tmp_path / "Premises"), tools=tools, model="openai:test")
    user.enter("Your question", QUESTION)
    user.sees("post needs your approval")
    user.sees("Plan · 1 of 2 done")
    user.enter("Your question", "Be brief.")
    user.sees("Waiting for the model's next step", ".waiting")
    user.look("approval")
    user.press("Allow once")
    user.enter("Which name?", "Unit 4")
    user.sees("Notice is three", ".draft")
    expect(page.locator(".waiting")).to_have_count(0)
    user.enter("Your question", "In plain words.")
    user.sees("In plain words.", ".waiting")
    user.press("Stop")
    user.sees("In plain words.", ".turn")
    user.look("stopped")
    user.press("Resume")
    page.locator("[data-verdict=unsure]").wait_for()
    user.look("doubted")

    assert "900" in page.locator(".answer .bar").inner_text()
    assert MARKUP in page.locator(".prose").inner_text()
    assert office.posted == ["Dear landlord"]
    assert "Be brief." in server.requests[-1].text and "In plain words." in server.requests[-1].text


def test_reading_and_the_focus_are_left_alone_when_a_note_or_an_answer_arrives(user, leases, serve):
    turn = threading.Semaphore(0)

    def when_told(reply):
        return lambda _: turn.acquire(timeout=60) and reply

    def noting(name, quote):
        return call("add_note", text=quote, source=name, quote=quote)

    first, second = (
        noting("alder.md", "The deposit is 1,900 euros."),
        noting("birch.md", "The deposit is 1,750"),
    )
    serve([first, when_told(second), when_told("The deposit is 1,750 euros [n2].")])
    page = user.page
    user.start(folder=leases, model="openai:test")
    user.enter("Your question", "How much is the deposit?")
    user.press("Notes")
    page.get_by_role("button", name="Edit").focus()
    turn.release()
    expect(page.locator("aside .note")).to_have_count(2)
    expect(page.get_by_role("button", name="Edit").first).to_be_focused()

    page.locator("aside .quote").first.click()
    user.sees("1,900", ".paper mark")
    turn.release()
    page.locator("[data-verdict]").wait_for()
    page.wait_for_timeout(300)
    assert "Alder" in page.locator(".paper").inner_text()


def test_a_note_is_added_once_is_not_deleted_unasked_and_says_when_its_source_changes(user, leases):
    page = user.page
    user.start(folder=leases)
    user.ask("How much is the monthly rent of Alder House?")
    user.press("Notes")
    user.sees("Quote checked")
    page.get_by_label("A note of your own").fill("Ask about the gutters.")
    user.double_click("Add")
    expect(page.locator(".note", has_text="gutters")).to_have_count(1)
    assert page.locator("#toast").inner_text() == ""
    for lease in leases.iterdir():
        lease.write_text("It was renegotiated.")
    user.sees("Its source has changed since")
    expect(page.get_by_text("Quote checked", exact=True)).to_have_count(0)
    user.look("notes")

    user.press("Edit")
    page.get_by_label("The note", exact=True).fill("  ")
    user.press("Save")
    user.sees("The note is empty", "dialog")
    page.get_by_label("The note", exact=True).fill("Ask about the roof.")
    user.press("Save")
    expect(page.locator(".note", has_text="roof").get_by_text("Edit")).to_be_focused()
    user.press("Delete")
    user.press("Delete")
    expect(page.get_by_text("Not checked", exact=True)).to_have_count(0)


def test_a_download_has_every_format_the_questions_name_and_the_screens_numbers(user, leases, serve):
    (leases / "refs.bib").write_text(
        "@article{moe, author={Moe, A.}, title={Rents}, year=2021, file={birch.md}}"
    )
    notes = [
        call(
            "add_note", text=f"The deposit is 1,{rent} euros.", source=name, quote=f"The deposit is 1,{rent}"
        )
        for name, rent in (("alder.md", 900), ("birch.md", 750), ("cedar.md", 610))
    ]
    answers = ["It is 1,610 euros [n3]. It is 1,750 euros [n2].", "It is 1,900 euros [n1]."]
    serve([notes, *answers])
    user.start(folder=leases, model="openai:test")
    user.ask("Which deposits are lowest?")
    user.ask("And the highest?")
    cards = user.page.locator(".turn .quote").all_inner_texts()
    shown = {re.search(r"\n(\d)", card)[1]: re.search(r"[a-z]+\.md", card)[0] for card in cards}
    assert shown == {"1": "cedar.md", "2": "birch.md", "3": "alder.md"}

    markdown = user.download("Markdown (.md)")
    assert markdown.suggested_filename == "Which deposits are lowest.md"
    assert dict(re.findall(r"(?m)^\[\^(\d)\]:.*?(\w+\.md)", markdown.path().read_text("utf-8"))) == shown
    footnotes = zipfile.ZipFile(user.download("Word (.docx)").path()).read("word/footnotes.xml").decode()
    assert re.findall(r"\w+\.md", footnotes) == list(shown.values())
    assert "@article{moe" in user.download("BibTeX (.bib)").path().read_text("utf-8")
    user.press("Download")
    user.page.get_by_label("In a zip file").check()
    user.look("download")
    with user.page.expect_download() as download:
        user.press("Web page (.html)")
    assert download.value.suggested_filename == "Which deposits are lowest.zip"


def test_the_history_stays_current_and_keeps_the_focus_after_a_rename(user, leases, serve):
    turn = threading.Event()
    serve(lambda _: turn.wait(60) and call("write_summary", text="Nothing on that.", found=False))
    page = user.page
    user.start(folder=leases, model="openai:test")
    user.enter("Your question", "Who mends the roof?")
    user.sees("Working…")
    user.press("History", "link")
    user.sees("Running", ".list")
    turn.set()
    user.sees("Not found", ".list")
    user.press("Rename")
    user.enter("Title", "The roof")
    user.sees("The roof", ".list")
    expect(page.get_by_role("button", name="Rename")).to_be_focused()
    user.look("history")
    user.press("Delete")
    user.press("Delete")
    user.sees("No conversations yet")
    user.press("Ask", "link")
    user.sees("What do you want to know?")
