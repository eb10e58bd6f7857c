import zipfile

import pytest
from support.app import expect
from support.documents import make_docx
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
    user.look("draft")

    page.locator(".claim", has_text=FALSE).click()
    user.sees("900 euros", "aside .paper mark")
    expect(page.locator(".verdict")).not_to_contain_text("Supported")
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
