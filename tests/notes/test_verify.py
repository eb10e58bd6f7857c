import json

import pytest
from support.documents import make_pdf
from support.reports import CRANE, CULVERT, note, notebound, scripted, two_sources
from support.sessions import write_folder

from notebound import Agent, ScriptedModel, call, research
from notebound.documents.library import Document
from notebound.notes.sources import Snapshot, keep_snapshot


def verdicts(session, *words):
    status, out, _ = notebound("verify", session, "--json", *words)
    return status, [json.loads(line) for line in out.splitlines()]


def statuses(session, *words):
    status, found = verdicts(session, *words)
    return status, [verdict["status"] for verdict in found]


def test_untouched_sources_hold_and_the_session_is_not_written_to(tmp_path):
    _, session = two_sources(tmp_path)
    before = (session / "journal.jsonl").read_bytes()
    status, out, _ = notebound("verify", session)
    assert status == 0
    assert out.splitlines()[:2] == ["holds    [n1] crane.txt, line 2", "holds    [n2] survey 1.pdf, page 2"]
    assert (session / "journal.jsonl").read_bytes() == before


def test_a_quote_that_moved_is_given_its_new_place_and_still_stands(tmp_path):
    folder, session = two_sources(tmp_path)
    (folder / "crane.txt").write_text(f"One.\nTwo.\nThree.\n{CRANE}\n")
    make_pdf(folder / "survey 1.pdf", ["A cover.", "Nothing happened.", CULVERT])
    status, found = verdicts(session)
    assert status == 0
    assert [(v["status"], v["now"]["place"]) for v in found] == [("moved", "line 4"), ("moved", "page 3")]


@pytest.mark.parametrize("now", ["The crane lifts 26 tonnes.", "The crane never lifts 62 tonnes."])
def test_a_changed_quote_fails_and_is_shown_beside_what_stands_there_now(tmp_path, now):
    folder, session = two_sources(tmp_path)
    (folder / "crane.txt").write_text(f"Before it.\n{now}\nAfter it.\n")
    status, out, _ = notebound("verify", session)
    assert status == 1
    assert out.startswith("changed  [n1]") and now in out and CRANE in out


def test_an_edit_elsewhere_in_the_file_is_mentioned(tmp_path):
    folder, session = two_sources(tmp_path)
    (folder / "crane.txt").write_text(f"Withdrawn:\n{CRANE}\n")
    first = verdicts(session)[1][0]
    assert (first["status"], first["detail"]) == ("holds", "the file has changed elsewhere")


def test_a_row_under_other_columns_has_changed(tmp_path, out):
    folder = write_folder(tmp_path / "docs", {"t.csv": "firm,profit,loss\nAcme,5,9\nBolt,1,2\n"})
    scripted(folder, out, [note("t.csv", "Acme | 5 | 9")], "Acme made 5 [n1].")
    (folder / "t.csv").write_text("firm,loss,profit\nAcme,5,9\nBolt,1,2\n")
    assert statuses(out) == (1, ["changed"])


def test_a_deleted_or_broken_file_is_missing_even_if_another_holds_the_words(tmp_path):
    folder, session = two_sources(tmp_path)
    (folder / "crane.txt").unlink()
    (folder / "other.txt").write_text(f"Of another port: {CRANE}")
    (folder / "survey 1.pdf").write_bytes(b"%PDF-1.4 broken")
    assert statuses(session) == (1, ["missing", "missing"])


def test_a_renamed_file_is_followed(tmp_path):
    folder, session = two_sources(tmp_path)
    (folder / "old").mkdir()
    (folder / "crane.txt").rename(folder / "old/lifting.txt")
    status, found = verdicts(session)
    assert (status, found[0]["status"], found[0]["now"]["source"]) == (0, "moved", "old/lifting.txt")


@pytest.mark.slow
def test_a_session_can_be_checked_against_a_folder_that_lies_elsewhere(tmp_path):
    folder, session = two_sources(tmp_path)
    elsewhere = folder.rename(tmp_path / "elsewhere")
    status, _, err = notebound("verify", session)
    assert status == 1 and "--folder" in err
    assert statuses(session, "--folder", elsewhere) == (0, ["holds", "holds"])
    assert notebound("verify", session, "--folder", folder)[0] == 2


def test_every_turn_is_checked_and_a_follow_up_does_not_pass_off_a_stale_note(tmp_path, out):
    folder = write_folder(tmp_path / "docs", {"crane.txt": CRANE})
    agent = Agent(folder, output=out, model=ScriptedModel([note("crane.txt", CRANE), *["Much [n1]."] * 4]))
    agent.run("How much?")
    (folder / "crane.txt").write_text("The crane lifts 5 tonnes.")
    later = agent.run("And again?")
    assert not later.citations and "stale" in later.unverified[0].reason
    status, found = verdicts(out)
    assert (status, [(v["turn"], v["status"]) for v in found]) == (1, [(1, "changed")])
    assert "Much **(unverified)**" in notebound("report", out)[1].partition("# And again?")[2]


def test_attached_files_and_tool_results_are_checked_too(tmp_path, out):
    def tide():
        """The tide."""
        return "High water is at noon."

    attached = write_folder(tmp_path, {"crane.txt": CRANE}) / "crane.txt"
    script = [call("tide"), [note("tide", "High water is at noon."), note("crane.txt", CRANE)], "[n1] [n2]"]
    Agent(output=out, model=ScriptedModel(script), tools=[tide]).run("When?", files=[attached])
    assert statuses(out) == (0, ["holds", "holds"])
    attached.unlink()
    assert statuses(out) == (1, ["holds", "missing"])


def test_a_web_page_is_checked_against_the_sessions_copy_and_linked(out):
    url = "https://example.org/a_(b)?c=<d>"

    def fetch(run_context):
        """Keeps a page, as a fetch would."""
        keep_snapshot(run_context.resources.session, Snapshot(url, "noon", Document(CRANE)))

    research("How much?", None, out, ScriptedModel([call("fetch"), note(url, CRANE), "[n1]"]), [fetch])
    (found,) = verdicts(out)[1]
    assert found["status"] == "holds" and found["detail"] == "in the copy fetched at noon"
    assert "](https://example.org/a_%28b%29?c=%3Cd%3E)" in notebound("report", out)[1]


def test_a_killed_session_has_its_notes_checked(docs, out):
    research("Summarise", docs, out, "mock")
    lines = (out / "journal.jsonl").read_bytes().splitlines(keepends=True)
    (out / "journal.jsonl").write_bytes(b"".join(lines[:-6]) + lines[-6][:20])
    assert statuses(out) == (0, ["holds"] * 6)


def test_an_unknown_session_is_wrong_usage(tmp_path):
    assert notebound("verify", tmp_path)[0] == 2


def test_when_one_of_two_folders_is_gone_the_others_quotes_still_hold(tmp_path):
    quay = write_folder(tmp_path / "quay", {"crane.txt": CRANE})
    road = write_folder(tmp_path / "road", {"culvert.txt": CULVERT})
    session = research("Survey them.", [quay, road], model="mock").session
    road.rename(tmp_path / "elsewhere")
    assert statuses(session) == (1, ["holds", "missing"])
