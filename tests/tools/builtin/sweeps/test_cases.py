import pytest
from support.calls import Run
from support.folders import write_files
from support.sessions import events, note_lines

from notebound import Agent, ScriptedModel, call, research
from notebound.session.events import NoteAdded
from notebound.session.values import Coverage

DAYS = [f"2024-{month:02}-{day:02}" for month in range(1, 7) for day in (3, 10, 17, 24, 28)]
ASK = "List every mention of the pond."


@pytest.fixture
def folder(tmp_path):
    """Names that sort against the dates, and thirty cases among forty documents."""
    files = {
        f"m{99 - at}.txt": f"Minutes\n\nDate: {day}\n\nTea was served. The pond rose {at} cm.\n"
        for at, day in enumerate(DAYS)
    }
    return write_files(tmp_path / "club", files | {f"x{n}.txt": "The hedge was cut.\n" for n in range(10)})


@pytest.mark.parametrize("limit", [2000, None])
def test_every_case_is_given_in_date_order_with_the_coverage(folder, limit):
    answer = research(ASK, folder, token_limit=limit)

    assert [(each.date, each.quote) for each in answer.citations] == [
        (day, f"The pond rose {at} cm.") for at, day in enumerate(DAYS)
    ]
    assert answer.sure and answer.coverage == Coverage(40, 40, 30, 30) and str(answer.coverage) in answer.text


def test_a_period_in_the_request_narrows_it_and_a_timeline_is_not_sure(folder):
    answer = research("Give me a timeline of the pond since June", folder)

    assert [each.date for each in answer.citations] == DAYS[-5:]
    assert not answer.sure and answer.coverage.documents == 5 and "having no date: 10" in answer.text


def test_what_no_document_mentions_is_not_found(folder):
    assert research("Find all mentions of the heron", folder).status == "not_found"


def test_other_spellings_count_and_the_same_words_on_two_days_are_two_cases(tmp_path):
    days = ["Annual General Meeting set.", "Tea.", "AGM held.", "AGM held.", "A general remark."]
    log = "".join(f"## {day} May 2024\n\n{words}\n\n" for day, words in enumerate(days, 1))
    answer = research(
        "Find all mentions of the Annual General Meeting", write_files(tmp_path / "a", {"log.md": log})
    )

    assert [each.date for each in answer.citations] == ["2024-05-01", "2024-05-03", "2024-05-04"]


def test_only_what_was_decided_is_a_decision(tmp_path):
    files = {
        "2024-01-01.md": "We talked about the pond.\n",
        "2024-02-01.md": "We voted to drain the pond. Tea.\n",
    }
    answer = research("List every decision on the pond", write_files(tmp_path / "a", files))

    assert [each.quote for each in answer.citations] == ["We voted to drain the pond."]


def test_mail_that_is_quoted_again_is_one_case(tmp_path):
    mail = "From: a@example.org\nDate: {} Mar 2025 09:00:00 +0000\nSubject: News\n\n{}\n"
    again = "Thanks.\n\nOn 3 March 2025, A wrote:\n> The pond is full."
    files = {"a.eml": mail.format(3, "The pond is full."), "b.eml": mail.format(4, again)}

    assert [each.source for each in research(ASK, write_files(tmp_path / "a", files)).citations] == ["a.eml"]


def test_a_model_is_shown_a_page_and_its_answer_and_report_have_the_whole_list(folder, out, cli):
    done = call("write_summary", text="[all cases]")
    model = ScriptedModel([call("find_all", query="pond"), done])
    answer = research(ASK, folder, output=out, model=model, token_limit=2000)
    page = next(model.contexts[1].steps[-1].pairs())[1].text

    assert "[n1] m99.txt" in page and "[More: recall(" in page and "[n30]" not in page
    assert len(answer.citations) == 30 and not answer.unverified
    cli("report", out, "--output", out / "list.md")
    assert (out / "list.md").read_text("utf-8").count(", dated 2024-") == 30


def test_a_list_that_was_stopped_goes_on_and_notes_nothing_twice(folder, out):
    agent = Agent(folder, output=out)
    agent.subscribe(
        lambda record: isinstance(record.data, NoteAdded) and record.data.note.id == "n7" and agent.stop()
    )

    assert agent.run(ASK).status == "stopped" and 7 <= len(note_lines(out)) < 30
    assert [each.id for each in research(ASK, folder, output=out).citations] == [
        f"n{n}" for n in range(1, 31)
    ]
    assert len(events(out, "note_added")) == 30


def test_a_model_is_told_once_what_it_passed_over(folder, out):
    note = call("add_note", text="", source="m99.txt", quote="The pond rose 0 cm.")
    done = call("write_summary", text="- [n1]")
    model = ScriptedModel([call("search", query="pond"), call("read_file", path="m99.txt"), note, done, done])
    answer = research(ASK, folder, output=out, model=model)

    assert "39 of the 40 documents in scope were never opened" in events(out, "tool_ok")[3]["text"]
    assert answer.status == "answered" and "Cited: 1." in answer.text


def test_it_tells_the_user_what_it_is_doing(folder):
    assert Run(call("find_all", query="pond", after="2024-06"), folder=folder).progress == [
        "looking through 5 documents"
    ]
