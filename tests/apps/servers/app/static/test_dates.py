"""Dates, timelines, and how much was looked at."""

from pathlib import Path

import pytest
from support.app import expect
from support.sessions import write_folder

import notebound

pytestmark = pytest.mark.slow
DUES = "How much are the annual dues?"


@pytest.fixture
def minutes(tmp_path):
    said = {
        "autumn": ("8 October 2024", "The board voted to repair the boathouse roof."),
        "spring": ("12 March 2024", "The boathouse roof leaks. The annual dues are 40 euros."),
        "summer": ("9 July 2024", "The regatta was a success."),
        "winter": ("14 January 2025", "The boathouse roof is mended, and the builder is paid."),
    }
    files = {f"{name}.md": f"# Minutes of {day}\n\n{text}\n" for name, (day, text) in said.items()}
    return write_folder(tmp_path / "Minutes", files | {"wishes.md": "A green boathouse roof would be nice."})


def test_documents_and_quotes_show_their_dates_and_an_answer_how_much_was_looked_at(user, minutes):
    page = user.page
    user.start("documents", folder=minutes)
    expect(page.locator(".list li", has_text="autumn.md").locator("time")).to_have_text("Oct 8, 2024")
    expect(page.locator(".list time")).to_have_count(4)
    user.look("dates")
    page.get_by_label("Search").fill("regatta")
    expect(page.locator(".quote time")).to_have_text(["Jul 9, 2024"])
    user.press("Ask", "link")
    answer = user.ask(DUES)
    expect(answer.locator(".quote time").first).to_have_text("Mar 12, 2024")
    expect(answer.locator(".coverage")).to_contain_text("Of 5 documents:5 searched")
    expect(answer.locator(".coverage")).to_contain_text("1 cited")
    user.press("Close")
    user.look("coverage")


def test_a_conversation_that_keeps_to_a_period_says_so_until_that_is_cleared(user, minutes):
    session = Path(notebound.research(DUES, folder=minutes, after="2024-06", meaning="off").session).name
    user.start(f"ask?session={session}", folder=minutes)
    user.sees("Only in documents dated from 2024-06-01", ".composer")
    user.sees("Left out for having no date: 1.", ".answer")
    user.press("Clear")
    user.sees("In all documents", ".composer")
    assert "40 euros" in user.ask(DUES).inner_text()
    expect(user.page.locator(".composer")).not_to_contain_text("dated")


def test_every_case_stands_on_a_timeline_that_can_be_kept(user, minutes):
    page, days = user.page, ["Mar 12, 2024", "Oct 8, 2024", "Jan 14, 2025", "No date"]
    user.start(folder=minutes)
    answer = user.ask("Give a timeline of the boathouse roof.")
    expect(answer.locator(".day h3")).to_have_text(days)
    expect(answer.locator(".day")).to_contain_text(["leaks", "voted to repair", "is mended", "would be nice"])
    expect(answer.locator(".quote time")).to_have_count(0)
    expect(answer.locator(".coverage")).to_contain_text("4 cited")
    answer.locator(".quote").nth(1).click()
    user.sees("voted to repair", ".paper mark")
    user.press("Close")
    user.look("timeline")
    answer.get_by_text("Keep").click()
    user.press("notebook", "link")
    expect(page.locator(".entry .day h3")).to_have_text(days)
    page.locator(".entry .quote").nth(2).click()
    user.sees("is mended", ".paper mark")
