"""Folders and dropped files, a document beside the screen, and two versions of one."""

import pytest
from support.app import expect, premises
from support.documents import make_docx, make_pdf, make_xlsx
from support.sessions import write_folder

from notebound.apps.servers.app import browsing

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
FILLER = "The parties shall act in good faith, and each shall bear its own costs of doing so. " * 12


def listed(user):
    return user.page.locator(".list a")


def test_a_dropped_file_is_refused_replaced_kept_and_deleted(user, tmp_path):
    page, folder = user.page, write_folder(tmp_path / "Leases", {"own.md": "The gate is locked at night."})
    new = write_folder(
        tmp_path / "new", {"a.txt": "The rent is 900 euros.", "b.txt": "B.", "c.pdf": "%PDF-1.4"}
    )
    user.start("documents")
    user.sees("Or drop files")
    user.drop(new)
    user.sees("A folder is read where it lies")
    user.drop(new / "a.txt", new / "c.pdf")
    user.sees("c.pdf: It cannot be read", "dialog")
    user.press("Close")
    (new / "a.txt").write_text("The rent is 950 euros.")
    user.drop(new / "a.txt")
    user.sees("Replace a.txt?")
    user.look("replace")
    user.press("Replace")
    page.get_by_label("Search").fill("rent")
    expect(page.locator(".quote q")).to_have_text(["The rent is 950 euros."])

    user.restart(folder=folder)
    expect(listed(user)).to_have_text(["dropped/a.txt", "Leases/own.md"])
    user.press("Delete a.txt")
    user.press("Delete")
    expect(listed(user)).to_have_text(["own.md"])
    file = {"name": f"{MARKUP}.txt", "mimeType": "text/plain", "buffer": MARKUP.encode()}
    page.locator("[type=file]").set_input_files(file)
    expect(listed(user)).to_have_text([f"dropped/{MARKUP}.txt", "Leases/own.md"])
    listed(user).first.click()
    expect(page.locator(".paper")).to_have_text(MARKUP)


def test_the_list_follows_the_disk_and_a_lost_folder_is_named_while_the_rest_works(user, tmp_path):
    folder, other = (
        premises(tmp_path / "Premises"),
        write_folder(tmp_path / "Port", {"a.md": "Gates shut at six."}),
    )
    user.start("documents", folder=folder)
    user.page.get_by_text("1 file skipped").click()
    user.page.get_by_label("Tick lease.pdf").check()
    (folder / "new.md").write_text("Just in.")
    user.sees("new.md")
    expect(user.page.get_by_label("Tick lease.pdf")).to_be_focused()
    user.look("documents")

    folder.rename(tmp_path / "Renamed")
    user.press("Choose a folder")
    user.enter("Paste its path", str(other))
    expect(listed(user)).to_have_text(["a.md"])
    user.restart()
    user.sees(f"{folder} cannot be found")
    user.look("lost")
    user.press("Ask", "link")
    assert "at six" in user.ask("When do the gates shut?").inner_text()
    (tmp_path / "Renamed").rename(folder)
    user.press("Documents", "link")
    expect(user.page.get_by_label("Tick Premises/lease.pdf")).to_be_checked()


def test_the_folder_chooser_reaches_another_drive_and_outlasts_one_that_is_empty(user, tmp_path, monkeypatch):
    write_folder(tmp_path / "E", {"Port/a.md": "Gates shut at six."})
    monkeypatch.setattr(browsing, "drives", lambda: [str(tmp_path / "D"), str(tmp_path / "E")])
    user.start()
    user.press("Choose a folder")
    user.press(str(tmp_path / "D"))
    user.sees("Cannot open", "dialog")
    user.press(str(tmp_path / "E"))
    user.press("Port ›")
    expect(user.page.get_by_label("Paste its path")).to_have_value(str(tmp_path / "E" / "Port"))
    user.press("Use this folder")
    user.sees("1 document")
    expect(user.page.get_by_label("Your question")).to_be_focused()


@pytest.mark.parametrize("name", ["contract.md", "contract.txt", "contract.docx", "contract.pdf"])
def test_an_entry_of_the_outline_goes_to_its_own_place(user, tmp_path, name):
    (folder := tmp_path / "docs").mkdir()
    titles = ["Rent", "Notices", "Repairs", "Notices", "Insurance", "Notices", "Keys", "Law"]
    clauses = [
        (f"{at}. {title}", f"Clause number {at} begins here. {FILLER}") for at, title in enumerate(titles, 1)
    ]
    if name.endswith(".docx"):
        make_docx(folder / name, [line for head, text in clauses for line in (f"# {head[3:]}", text)])
    elif name.endswith(".pdf"):
        make_pdf(folder / name, ["\n\n".join(map("\n".join, clauses[at : at + 2])) for at in (0, 2, 4, 6)])
    else:
        (folder / name).write_text("\n\n".join(f"{head}. {text}" for head, text in clauses))
    user.start(f"documents?source={name}", folder=folder)
    (outline := user.page.get_by_label("Outline")).wait_for()
    for at in (6, 2, 4):
        outline.select_option(index=outline.locator("option").count() - 1 - len(titles) + at)
        if name.endswith(".pdf"):
            words = user.page.locator(".words span", has_text=f"{at}.").first
        else:
            words = user.page.get_by_text(f"Clause number {at} begins")
        expect(words).to_be_in_viewport()
        expect(user.page.locator(".reached")).to_be_in_viewport()
        assert abs(user.page.locator(".reached").bounding_box()["y"] - words.bounding_box()["y"]) < 60


def test_a_cited_row_shows_its_headers_sheet_number_and_cell_and_a_second_click_finds_it(user, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    header = ["Vessel", *(f"Spare column {n}" for n in range(20)), "Draught"]
    rows = [[f"Barge {n}", *["unused"] * 20, f"{n} cm"] for n in range(250)]
    rows[230] = ["Kittiwake", *["unused"] * 20, "777 cm"]
    make_xlsx(folder / "fleet.xlsx", {"Crew": [["Name", "Post"], ["Ada", "Mate"]], "Fleet": [header, *rows]})
    page = user.page
    user.start(folder=folder)
    answer = user.ask("What is the draught of Kittiwake?")
    sheet = page.locator(".paper")
    cell = sheet.get_by_text("777 cm")
    for each in (cell, sheet.get_by_text("Draught"), sheet.get_by_text("232", exact=True)):
        expect(each).to_be_in_viewport()
    expect(page.get_by_label("Sheet or part").locator(":checked")).to_contain_text("Fleet")
    user.look("row")

    page.locator(".sheet").evaluate("sheet => sheet.scrollTo(0, 0)")
    expect(cell).not_to_be_in_viewport()
    answer.locator(".quote").first.click()
    expect(cell).to_be_in_viewport()
    page.get_by_label("Sheet or part").select_option(index=0)
    user.sees("Ada", ".paper")


def test_comparing_again_reads_an_edited_draft_again(user, tmp_path):
    lease = "# Lease\n\n1. The rent is {} euros a month.\n\n2. The landlord repairs the roof.\n"
    page, folder = (
        user.page,
        write_folder(tmp_path / "docs", {"a.md": lease.format(900), "b.md": lease.format(950)}),
    )
    user.start("compare", folder=folder)
    page.get_by_label("Earlier version").fill("a.md")
    user.enter("Later version", "b.md")
    expect(page.locator("del, ins")).to_have_text(["900", "950"])
    user.look("compare")
    (folder / "b.md").write_text(lease.format(1200))
    user.press("Compare")
    expect(page.locator("del, ins")).to_have_text(["900", "1200"])
    page.locator(".change a").first.click()
    user.sees("900 euros", ".paper mark")
    user.start("compare", folder=folder)
    expect(page.get_by_label("Later version")).to_have_value("b.md")
