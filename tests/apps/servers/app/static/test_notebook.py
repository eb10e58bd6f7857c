import docx
import pytest
from support.app import expect
from support.documents import write_pdf
from support.sessions import write_folder

import notebound

pytestmark = pytest.mark.slow
RENT = "How much is the monthly rent?"


@pytest.fixture
def leases(tmp_path):
    return write_folder(tmp_path / "Leases", {"mill.md": "# The mill\n\nThe monthly rent is 900 euros.\n"})


def test_an_answer_is_kept_edited_arranged_and_handed_on(user, leases):
    page, entries = user.page, user.page.locator(".entry")
    user.start("notebook", folder=leases)
    user.sees("Nothing is kept yet")
    user.press("Ask", "link")
    user.ask(RENT)
    user.press("Close")
    user.double_click("Keep")
    user.press("notebook", "link")
    user.enter("Your own words", "# Rents")
    user.sees("Rents", ".entries")
    user.enter("Your own words", "That seems **high**.")
    expect(entries).to_contain_text([RENT, "Rents", "That seems high."])

    entries.nth(1).get_by_label("Move up").press("Enter")
    expect(entries).to_contain_text(["Rents", RENT, "seems high"])
    expect(entries.first.get_by_label("Move up")).to_be_focused()
    entries.last.locator(".handle").drag_to(entries.nth(1))
    expect(entries).to_contain_text(["Rents", "seems high", RENT])
    user.press("Edit")
    box = page.get_by_label("The entry, in Markdown")
    box.fill(box.input_value().replace(RENT, "The mill's rent"))
    user.press("Save")
    notebound.Notebook(leases).add("Written in an editor.")
    user.sees("Written in an editor.")
    user.restart()  # The folder that it was last started with is still the chosen one.
    expect(entries).to_contain_text(["Rents", "seems high", "The mill's rent", "in an editor"])
    assert notebound.Notebook(leases).entries()[2].basis.sources
    user.look("notebook")

    memo = user.download("Word (.docx)")
    assert memo.suggested_filename == "Rents.docx"
    assert "900 euros" in " ".join(paragraph.text for paragraph in docx.Document(memo.path()).paragraphs)
    page.locator(".entry .quote").click()
    user.sees("900 euros", ".paper mark")
    user.press("Delete")
    user.press("Delete")
    expect(entries).to_have_count(3)


def test_a_dropped_amendment_puts_a_kept_answer_in_doubt_and_the_new_one_can_be_kept(user, leases, tmp_path):
    page, new = (
        user.page,
        write_folder(tmp_path / "new", {"amendment.md": "The monthly rent is now 1,100 euros."}),
    )
    user.start(folder=leases)
    user.ask(RENT).get_by_text("Keep").click()
    user.press("notebook", "link")
    user.press("Refresh")
    user.sees("No kept answer has changed")
    user.drop(new / "amendment.md")
    user.sees("1 entry may be out of date")
    user.press("Refresh")
    user.sees("What stands now")
    user.restart(folder=leases)
    user.sees("1,100 euros", ".entry .answer")
    user.look("refreshed")
    user.press("Keep the new answer")
    user.sees("Superseded by a later answer")
    expect(page.get_by_text("may be out of date")).to_have_count(0)
    page.locator(".entry .quote").first.click()
    user.sees("900 euros", ".paper mark")

    user.app.call("folders/add", folder=str(new))
    user.press("Notebook", "link")
    page.goto(f"{user.app.address}#notebook")
    page.get_by_label("Notebooks of other folders").select_option("Leases")
    user.sees(RENT, ".entries")


def test_a_drag_past_the_end_of_a_sentence_on_a_pdf_keeps_that_sentence(user, tmp_path):
    lines = [
        *["The parties have agreed on all of the terms that follow, and each has had advice."] * 12,
        "Nothing is owed before the term. The tenant may end the lease as set out in Sec-",
        "tion 9 by written notice.",
        "The landlord keeps the roof, the outer walls and the drains in good repair at all times.",
    ]
    (folder := tmp_path / "docs").mkdir()
    drawn = " ".join(f"0 -15 Td ({line}) Tj" for line in lines)
    write_pdf(folder / "lease.pdf", [f"BT /F1 11 Tf 66 740 Td {drawn} ET".encode()])
    page = user.page
    user.start("documents?source=lease.pdf", folder=folder)
    first = page.locator(".words span", has_text="term.").locator("+ span").bounding_box()
    last = page.locator(".words span", has_text="notice.").bounding_box()
    page.mouse.move(first["x"] + 1, first["y"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] + 5, last["y"] + last["height"] / 2, steps=4)
    page.mouse.up()
    user.double_click("Keep")
    user.press("notebook", "link")
    expect(page.locator(".entry q")).to_have_text(
        ["The tenant may end the lease as set out in Section 9 by written notice."]
    )
    user.sees("page 1", ".entry")
    page.locator(".entry .quote").click()
    expect(page.locator(".page mark")).to_have_count(2)

    user.press("Show text")
    page.locator(".paper mark").select_text()
    user.press("Keep")
    page.reload()
    page.locator(".paper mark").wait_for()
    expect(page.locator(".entry")).to_have_count(1)
