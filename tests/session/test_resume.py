import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap

import pytest
from support.sessions import FACTS, events, journal, note_lines, write_folder

from notebound import Agent, ScriptedModel, UsageError, call, research

SURVEY = "What do the documents say?"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def survey(docs, out, **options):
    return research(SURVEY, docs, out, **{"model": "mock", "token_limit": 2000, **options})


def calls(session):
    return [
        (c["name"], c.get("arguments")) for reply in events(session, "model_reply") for c in reply["calls"]
    ]


def start(code, docs, out):
    program = f"import os, sys, notebound\ndocs, out = sys.argv[1:]\n{textwrap.dedent(code)}"
    command = [sys.executable, "-c", program, str(docs), str(out)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


HOLD_AT_THIRD_NOTE = f"""
    def hold(record):
        if record.event == "note_added" and record.data.note.id == "n3":
            print("holding", flush=True)
            sys.stdin.readline()

    agent = notebound.Agent(docs, output=out, model="mock", token_limit=2000)
    agent.subscribe(hold)
    agent.run({SURVEY!r})
"""


@pytest.mark.parametrize("model", ["mock", "builtin"])
def test_launches_of_one_step_make_the_same_progress_as_one_launch(docs, tmp_path, model):
    whole = survey(docs, tmp_path / "whole", model=model)

    for _ in range(20):
        answer = survey(docs, tmp_path / "steps", model=model, max_steps=1)
        if answer.status != "stopped":
            break

    assert answer.text == whole.text
    assert calls(tmp_path / "steps") == calls(tmp_path / "whole")


def test_every_prefix_of_a_journal_resumes_to_the_same_end(tmp_path):
    files = {f"{n}.txt": "Routine words. " * 170 + fact for n, fact in enumerate(FACTS[:3])}
    docs, whole = write_folder(tmp_path / "docs", files), tmp_path / "whole"
    expected = survey(docs, whole)
    lines = (whole / "journal.jsonl").read_bytes().splitlines(keepends=True)
    names = [json.loads(line)["event"] for line in lines]
    assert "compacted" in names

    for kept in range(len(lines)):
        notes = names[:kept].count("note_added")
        # A kill between journalling a note and appending its line leaves the line unwritten.
        for written in {notes, notes - (names[kept - 1] == "note_added")}:
            cut = tmp_path / "cut"
            shutil.rmtree(cut, ignore_errors=True)
            write_folder(cut, {"notes.md": "".join(f"{line}\n" for line in note_lines(whole)[:written])})
            (cut / "journal.jsonl").write_bytes(b"".join(lines[:kept]) + lines[kept][: kept * 7 % 50])

            assert survey(docs, cut).text == expected.text
            assert note_lines(cut) == note_lines(whole)
            assert calls(cut) == calls(whole)
            assert len(events(cut, "tool_ok")) == len(calls(cut))


@posix
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_real_process_that_is_ended_resumes_with_no_note_lost_or_doubled(docs, out, how):
    with start(HOLD_AT_THIRD_NOTE, docs, out) as process:
        assert process.stdout.readline() == "holding\n"
        process.send_signal(getattr(signal, how))
    assert not events(out, "finish")

    answer = survey(docs, out)

    assert [citation.quote for citation in answer.citations] == FACTS
    assert len(note_lines(out)) == 7
    assert len([name for name, _ in calls(out) if name == "read_note"]) == 6


def test_a_second_run_on_a_session_is_refused_and_duplicates_nothing(docs, out):
    with start(HOLD_AT_THIRD_NOTE, docs, out) as process:
        process.stdout.readline()
        second = survey(docs, out)

    assert second.status == "error"
    assert "Another run" in second.text
    assert len(note_lines(out)) == 7
    assert len(events(out, "start", "resumed")) == 1


def test_a_call_that_may_have_had_an_effect_is_not_run_again_after_a_kill(docs, out):
    dying = '''
        def pay() -> str:
            """Pay the bill."""
            os._exit(9)

        notebound.research("Pay.", None, out, notebound.ScriptedModel([notebound.call("pay")]), [pay])
    '''
    with start(dying, docs, out):
        pass
    paid = []

    def pay() -> None:
        """Pay the bill."""
        paid.append(True)

    model = ScriptedModel(["I cannot tell."])
    research("Pay.", None, out, model, [pay])

    assert not paid
    assert "outcome is unknown" in str(model.contexts[0])


def test_another_question_starts_afresh_and_keeps_the_earlier_session(docs, out):
    survey(docs, out, max_steps=4)
    (out / "mine.txt").write_text("Not the session's.")
    old_notes = note_lines(out)

    answer = research("When do night ferries leave?", docs, out)

    assert answer.citations[0].quote == FACTS[4]
    assert note_lines(out / "earlier" / "1") == old_notes
    assert not set(old_notes) & set(note_lines(out))
    assert (out / "mine.txt").exists()


def test_the_same_question_after_the_documents_changed_gets_a_fresh_answer(docs, out):
    survey(docs, out)
    (docs / "file_1.txt").write_text("The harbour crane was sold in May.")

    answer = survey(docs, out)

    assert answer.citations[0].quote == "The harbour crane was sold in May."
    assert FACTS[0] in (out / "earlier" / "1" / "answer.txt").read_text()


def test_on_resuming_notes_whose_source_changed_are_stale_and_are_taken_again(docs, out):
    survey(docs, out, max_steps=6)
    (docs / "file_1.txt").write_text("The harbour crane was sold in May.")

    answer = survey(docs, out)

    assert note_lines(out)[1].startswith("[stale] file_1.txt")
    assert {citation.quote for citation in answer.citations} == {
        "The harbour crane was sold in May.",
        *FACTS[1:],
    }
    assert FACTS[0] not in answer.text
    assert not events(out, "notes_edited")


def test_with_no_output_the_latest_unfinished_session_resumes_unless_fresh(docs, home):
    first = survey(docs, None, max_steps=2).session
    other = research("Something else entirely?", docs, model="mock", max_steps=2).session
    resumed = survey(docs, None, max_steps=2).session
    fresh = survey(docs, None, max_steps=2, fresh=True).session

    assert first == resumed
    assert len({first, other, fresh}) == 3
    assert survey(docs, None).session == fresh
    assert first.startswith(str(home))


CRANE = "What can the harbour crane lift?"


@pytest.mark.parametrize("step", [call("search", query="tides"), call("list_files")])
def test_the_built_in_researcher_does_not_take_up_another_models_work(docs, step):
    left = research(CRANE, docs, model=ScriptedModel([step]), max_steps=1)

    answer = research(CRANE, docs)

    assert (answer.session != left.session, answer.citations[0].quote) == (True, FACTS[0])
    with pytest.raises(UsageError, match="cannot go on"):
        Agent.open(left.session, model="builtin").run()


def test_a_file_that_is_excluded_now_does_not_reach_the_model_through_a_resumed_session(docs, out):
    research(CRANE, docs, out, ScriptedModel([call("read_file", path="file_1.txt")]), max_steps=1)
    model = ScriptedModel([call("write_summary", text="No.", found=False)])

    research(CRANE, docs, out, model, exclude="file_1.txt")

    assert FACTS[0] not in str(model.contexts[0])


@pytest.mark.parametrize("steps", [1, 2])
def test_a_run_that_resumes_on_changed_documents_searches_again(docs, out, steps):
    research(CRANE, docs, out, max_steps=steps)
    (docs / "file_1.txt").write_text(now := FACTS[0].replace("62", "77"))

    answer = research(CRANE, docs, out)

    assert [citation.quote for citation in answer.citations][:1] == [now]
    assert len(events(out, "resumed")) == 1


@pytest.mark.parametrize(
    "wrong", [{"folder": ["a"]}, {"folder": "caf\udce9"}, {"model": None}, {"no_ocr": True}, {"tools": 3}]
)
def test_an_option_that_cannot_be_kept_is_wrong_usage(wrong):
    with pytest.raises(UsageError):
        research(CRANE, **wrong)


def test_the_limit_may_be_lowered_on_resuming(docs, out):
    survey(docs, out, max_steps=7, token_limit=50_000)

    answer = survey(docs, out, token_limit=900)

    assert sorted(citation.quote for citation in answer.citations) == sorted(FACTS)
    assert max(reply["context_tokens"] for reply in events(out, "model_reply")[7:]) <= 900


@pytest.mark.parametrize("damage", [b"garbage\n", b"", b'{"seq":4,"time":"","event":"tool_ok","data":{}}\n'])
def test_damage_inside_the_journal_is_reported_with_its_line_and_left_alone(docs, out, damage):
    survey(docs, out, max_steps=3)
    lines = (out / "journal.jsonl").read_bytes().splitlines(keepends=True)
    broken = b"".join([*lines[:3], damage, *lines[4:]])
    (out / "journal.jsonl").write_bytes(broken)

    answer = survey(docs, out)

    assert answer.status == "error"
    assert "line 4" in answer.text
    assert (out / "journal.jsonl").read_bytes() == broken
    assert survey(docs, out, fresh=True).status == "answered"


def test_a_result_whose_data_has_another_shape_is_fetched_again(docs, out):
    survey(docs, out, max_steps=3)
    path = out / "journal.jsonl"
    path.write_text(path.read_text().replace('"start":0', '"start":"top"'))

    assert sorted(citation.quote for citation in survey(docs, out).citations) == sorted(FACTS)


def test_a_session_of_a_newer_format_is_refused_untouched(docs, out):
    newer = '{"seq":1,"time":"","event":"start","data":{"format":99}}\n{"half'
    write_folder(out, {"journal.jsonl": newer})

    answer = survey(docs, out)

    assert "Upgrade notebound" in answer.text
    assert (out / "journal.jsonl").read_text() == newer


@posix
def test_a_full_disk_is_a_clear_error_and_the_session_opens_afterwards(docs, out):
    survey(docs, out, max_steps=2)
    limited = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))
        print(notebound.research({SURVEY!r}, docs, out, "mock", token_limit=2000).text)
    """
    with start(limited, docs, out) as process:
        message = process.stdout.read()

    assert "Cannot write the session" in message
    assert journal(out)
    assert [citation.quote for citation in survey(docs, out).citations] == FACTS


def test_an_output_that_cannot_be_written_is_a_clear_error(docs, tmp_path):
    (tmp_path / "file").touch()

    answer = survey(docs, tmp_path / "file" / "out")

    assert answer.status == "error"
    assert "make the folder writable" in answer.text


def test_text_that_is_not_valid_unicode_is_stored_all_the_same(docs, out):
    answer = research(
        "Why \udcff?", docs, out, ScriptedModel([call("add_note", text="\ud800 odd")]), max_steps=1
    )

    assert answer.status == "stopped"
    assert note_lines(out) == ["? odd [n1]"]


def test_a_survey_reads_a_changed_file_again_although_its_old_reading_is_in_view(tmp_path, out):
    docs = write_folder(tmp_path / "docs", {"1. Lease.txt": FACTS[0], "2. Deed.txt": FACTS[1]})
    survey(docs, out, max_steps=4, token_limit=None)
    (docs / "1. Lease.txt").write_text(FACTS[2])

    answer = survey(docs, out, token_limit=None)

    assert {citation.quote for citation in answer.citations} == set(FACTS[1:3])
    assert not answer.unverified


def test_with_no_journal_nothing_of_an_old_session_is_used_or_overwritten(docs, out):
    survey(docs, out)
    (out / "journal.jsonl").unlink()
    write_folder(out, {"answer.txt": "Mine.", ".agents/c1-1/notes.md": "Old."})

    answer = survey(docs, out)

    assert (len(note_lines(out)), answer.unverified) == (7, [])
    assert (out / "earlier" / "1" / "answer.txt").read_text() == "Mine."
    assert not (out / ".agents").exists()


def test_a_folder_of_documents_cannot_become_a_session(docs):
    write_folder(docs, {"2024/minutes.txt": "Minutes."})

    with pytest.raises(UsageError, match="among the documents"):
        survey(docs, docs / "2024")


def test_a_note_whose_line_was_never_written_survives_a_follow_up(docs, out):
    with start(HOLD_AT_THIRD_NOTE, docs, out) as process:
        process.stdout.readline()
        process.kill()

    Agent.open(out, max_steps=1).run("Something else?")

    assert len(note_lines(out)) == 3
    assert not events(out, "notes_edited")


def test_an_edited_answer_is_kept_and_an_unedited_one_is_replaced(docs, out):
    for _ in range(2):
        research("Summarise", docs, out, "mock", max_steps=2)
    assert not (out / "earlier").exists()
    (out / "answer.txt").write_text("My corrections.")

    assert research("Summarise", docs, out, "mock").text in (out / "answer.txt").read_text("utf-8")
    assert {p.name: p.read_text() for p in (out / "earlier/1").iterdir()} == {"answer.txt": "My corrections."}
