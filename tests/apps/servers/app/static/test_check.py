import threading
import zipfile

import pytest
from support.app import expect
from support.documents import make_docx
from support.server import Raw
from support.sessions import write_folder

pytestmark = pytest.mark.slow
TRUE, FALSE = "The landlord repairs the roof of the mill.", "The monthly rent of the mill is 950 euros."
ABSENT = "Seventeen penguins crossed the glacier in 2019."


@pytest.fixture
def leases(tmp_path):
    text = f"# The mill\n\nThe monthly rent of the mill is 900 euros.\n\n{TRUE}\n"
    return write_folder(tmp_path / "Leases", {"mill.md": text})


def test_a_dropped_draft_is_marked_leads_to_its_sources_and_is_handed_back(user, leases, tmp_path):
    page, draft = user.page, tmp_path / "memo.docx"
    make_docx(draft, ["# Memo", f"{TRUE} {FALSE}", f"{ABSENT} Shall we sign?"])
    user.start("check", folder=leases)
    user.sees("In all documents: Leases")
    user.drop(draft)
    user.sees("Checked against Leases")
    user.restart(folder=leases)
    expect(page.locator(".claim")).to_contain_text([TRUE, FALSE, ABSENT])
    expect(page.locator(".claim.supported")).to_contain_text(TRUE)
    assert user.app.read()["dropped"] == []
    user.sees("fetch the small models under Model")
    user.look("draft")

    page.locator(".claim", has_text=FALSE).click()
    user.sees("900 euros", "aside .paper mark")
    expect(page.locator(".verdict")).to_contain_text("Contradicted")
    expect(page.locator(".verdict")).to_contain_text("Rests on:mill.md")
    user.look("claim")
    page.get_by_role("button", name="Supported 1").click()
    user.sees("repairs the roof", "aside .paper mark")
    copy = user.download("Word (.docx)")
    assert copy.suggested_filename == "memo, checked.docx"
    assert "900 euros" in zipfile.ZipFile(copy.path()).read("word/comments.xml").decode()

    make_docx(draft, ["# Memo", f"{TRUE} {FALSE.replace('950', '900')}"])
    user.drop(draft)
    expect(page.locator(".claim.supported")).to_have_count(2)
    user.press("All", "link")
    expect(page.locator(".list li")).to_contain_text(["2 supported"])
    user.look("checks")
    user.press("Delete")
    user.press("Delete")
    expect(page.locator(".list li")).to_have_count(0)


def test_pasted_text_is_checked_and_a_draft_that_cannot_be_read_is_refused(user, leases, tmp_path):
    (broken := tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4")
    user.start("check", folder=leases)
    user.sees("In all documents: Leases")
    user.drop(broken)
    user.sees("broken.pdf cannot be read")
    user.page.get_by_label("Or paste its text").fill(f"{TRUE} <b>{ABSENT}</b>")
    user.double_click("Check this text")
    expect(user.page.locator(".claim.supported")).to_contain_text(TRUE)
    assert len(user.app.call("check/list")) == 1


def test_verdicts_say_when_the_documents_have_changed_and_another_draft_replaces_none(user, leases, tmp_path):
    page = user.page
    new = write_folder(tmp_path / "new", {"memo.md": f"{TRUE} {ABSENT}", "letter.md": FALSE})
    user.start("check", folder=leases)
    user.sees("In all documents: Leases")
    user.drop(new / "memo.md")
    page.locator(".claim.not_found").click()
    expect(page.locator(".verdict")).to_contain_text("Not found")
    expect(page.locator(".verdict")).not_to_contain_text("Rests on")
    user.app.drop("zoo.md", f"# The zoo\n\nThe keepers counted them twice.\n\n{ABSENT}")
    user.sees("may be out of date")
    user.press("Close")
    user.look("outdated")
    user.press("Check again")
    expect(page.locator(".claim.supported")).to_have_count(2)
    expect(page.get_by_text("may be out of date")).to_have_count(0)
    page.locator(".claim", has_text=ABSENT).click()
    user.sees("penguins", "aside .paper mark")

    user.drop(new / "letter.md")
    expect(page.locator(".claim")).to_contain_text([FALSE])
    user.press("All", "link")
    expect(page.locator(".list a")).to_have_text(["letter.md", "memo.md"])


def test_a_check_whose_judge_hangs_is_stopped_and_goes_on_after_a_restart(user, leases, serve):
    asked, answering = threading.Event(), threading.Event()

    def reply(_):
        asked.set()
        return "1: supported" if answering.is_set() else Raw(events=[], then="stall")

    serve(reply)
    user.start("check", folder=leases, judge="openai:test")
    user.page.get_by_label("Or paste its text").fill(f"{TRUE} The mill's roof is mended by the landlord.")
    user.press("Check this text")
    assert asked.wait(60)
    user.press("Stop")
    user.sees("What has no mark is not checked")
    expect(user.page.get_by_role("button", name="Download")).to_be_disabled()
    answering.set()
    user.restart(folder=leases)
    user.press("Go on")
    user.sees("Meaning was judged by openai:test")
    expect(user.page.locator(".claim")).to_have_count(2)
