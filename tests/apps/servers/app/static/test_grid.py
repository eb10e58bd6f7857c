import threading

import pytest
from support.app import expect
from support.server import Raw
from support.sessions import write_folder

from notebound.models.scripted import call

pytestmark = pytest.mark.slow
RENT = "How much is the rent?"


@pytest.fixture
def leases(tmp_path):
    text = "# Lease\n\nThe rent is {} euros a month.\n\nThe landlord repairs the roof.\n"
    return write_folder(tmp_path / "Leases", {"a.md": text.format(900), "b.md": text.format(950)})


def fill_in(user, *questions):
    user.page.get_by_label("Questions to ask").fill("\n".join(questions))
    user.double_click("Fill in the grid")


def test_a_grid_is_listed_reopens_and_asks_no_cell_twice(user, leases, tmp_path, home):
    def began():
        return {path.read_text().partition("\n")[0] for path in home.glob("grids/*/*/journal.jsonl")}

    page, others = user.page, [f"Who won the chess tournament of {year}?" for year in range(2001, 2006)]
    user.start("grid", folder=leases)
    fill_in(user, RENT, *others)
    expect(page.locator(".cell")).to_have_count(12)
    assert page.locator("#toast").inner_text() == ""
    user.start("grid", folder=leases)
    expect(page.locator(".list a")).to_have_count(1)
    user.look("grids")
    page.locator(".list a").click()
    expect(page.locator("tbody th")).to_have_text(["a.md", "b.md"])
    user.look("grid")
    page.locator(".cell").last.focus()
    expect(page.locator(".cell").last).to_be_in_viewport(ratio=0.99)
    assert "950 euros" in user.download("CSV (.csv)").path().read_text("utf-8")

    before = began()
    user.app.call(
        "folders/add", folder=str(write_folder(tmp_path / "More", {"c.md": "The rent is 5 euros."}))
    )
    user.press("Edit questions")
    expect(page.get_by_label("Questions to ask")).to_have_value("\n".join([RENT, *others]))
    user.press("Fill in the grid")
    expect(page.locator(".cell")).to_have_count(18)
    assert len(began() - before) == 6
    page.locator("tr", has_text="Leases/b.md").locator(".cell").first.click()
    user.page.locator("aside").get_by_text("950 euros").first.wait_for()


def test_a_cell_tells_its_true_outcome_and_a_hung_model_is_stopped_at_once(user, leases, serve):
    turn = threading.Event()

    def reply(request):
        if "keys" in request.text:
            return Raw(events=[], then="stall")
        if "roof" in request.text:
            return turn.wait(60) and call("write_summary", text="Nothing on that.", found=False)
        return "It is rather high."

    serve(reply)
    page = user.page
    user.start("grid", folder=leases, model="openai:test")
    fill_in(user, RENT, "Who insures the roof?", "Who holds the keys?")
    expect(page.locator(".cell").first).to_contain_text("No source")
    expect(page.locator(".cell").first).to_contain_text("It is rather high.")
    page.locator(".cell", has_text="No source").first.focus()
    turn.set()
    user.sees("Not found", ".grid")
    expect(page.locator(".cell:focus")).to_contain_text("No source")
    user.press("Stop")
    user.sees("Stopped at")

    page.locator(".cell", has_text="Not found").first.click()
    user.sees("Asked of the model openai:test", "aside")
    user.look("cell")
    page.locator("aside .quote", has_text="repairs the roof").click()
    user.sees("repairs the roof", ".paper mark")
    user.press("All grids", "link")
    user.press("Delete")
    user.press("Delete")
    user.sees("No grid yet")
