"""The loop, driven by scripted models."""

import asyncio
import re
from itertools import count, pairwise, repeat

import pytest
from support.sessions import FACTS, events, journal, results, write_folder

import notebound
from notebound import Agent, ScriptedModel, UsageError, call, research

NOTE = call("add_note", text="The crane's capacity.", source="file_1.txt", quote=FACTS[0])
GIVE_UP = call("write_summary", text="Nothing found.", found=False)


def reads(*numbers):
    return [call("read_file", path=f"file_{n}.txt") for n in numbers]


def test_a_huge_result_is_paged_and_recall_gives_all_of_it(out):
    whole = " ".join(f"item{n}" for n in range(3000))
    pages = []

    def dump() -> str:
        """Everything."""
        return whole

    def read_on(context):
        text = context.steps[-1].results[context.steps[-1].reply.calls[0].id].text
        more = re.search(r'\n\[More: recall\(query="(\w+)", offset=(\d+)\)\]$', text)
        pages.append(text[: more.start()] if more else text)
        return call("recall", query=more[1], offset=int(more[2])) if more else "Done."

    model = ScriptedModel([call("dump"), *repeat(read_on, 60)])
    answer = research("Read it.", None, out, model, [dump], token_limit=3000)

    assert answer.status == "answered"
    assert len(pages) > 3
    assert "".join(pages) == whole
    assert max(context.tokens for context in model.contexts) <= 3000


def test_a_task_that_exceeds_the_limit_names_a_limit_that_works(docs, out):
    task = "Please consider this at length. " * 500

    refused = research(task, docs, out, ScriptedModel([]), token_limit=2000)
    needed = int(re.search(r"--token-limit (\d+)", refused.text)[1])
    model = ScriptedModel([*reads(1), GIVE_UP])

    assert refused.status == "error"
    assert research(task, docs, out, model, token_limit=needed).status == "not_found"
    assert task in model.contexts[-1].opening


def test_the_plan_the_constraint_and_the_new_task_are_in_view_after_folds(docs, out):
    def steer(context):
        agent.send("Use metric units only.")
        return reads(5)

    plan = call("add_note", text="Plan: cranes first, then ferries.")
    model = ScriptedModel([GIVE_UP, plan, *reads(1, 2, 3), steer, *reads(6, 4, 3, 2, 1), GIVE_UP])
    agent = Agent(docs, output=out, model=model, token_limit=4000)
    agent.run("Task X")
    agent.run("Task Y")

    last = model.contexts[-1]
    assert len(events(out, "compacted")) >= 2
    assert last.task == "Task Y"
    assert "Use metric units only." in last.opening
    assert "cranes first, then ferries" in str(last)
    assert str(last).index("Task X") < str(last).index("Task Y")


def test_nothing_falls_between_two_folds_even_beside_several_calls(docs, out):
    script = [call("search", query="crane"), call("read_file", path="absent.txt"), reads(1, 2), reads(3, 4)]
    model = ScriptedModel([*script, reads(5, 6), reads(5), reads(6), GIVE_UP])

    research("Look.", docs, out, model, token_limit=4096)

    assert len(events(out, "compacted")) >= 2
    for seen in ['"crane"', "absent.txt", *(f"file_{n}.txt" for n in range(1, 7))]:
        assert seen in str(model.contexts[-1])
    assert not any(step.open_calls for context in model.contexts for step in context.steps)


def test_between_two_folds_a_request_only_grows_at_its_end(docs, out):
    model = ScriptedModel(
        [*reads(1), NOTE, *reads(2, 3), call("add_note", text="Half way."), *reads(4), GIVE_UP]
    )

    research("Look.", docs, out, model, token_limit=100_000)

    assert not events(out, "compacted")
    assert all(str(later).startswith(str(earlier)) for earlier, later in pairwise(model.contexts))


def test_recall_finds_notes_and_reading_that_have_left_the_context(docs, out):
    notes = [call("add_note", text=f"Berth {n} is called name{n}x.") for n in range(60)]
    asks = [call("recall", query="name17x"), call("recall", query="eastern breakwater")]
    model = ScriptedModel([*reads(2), *notes, *reads(3, 4), *asks, GIVE_UP])

    research("Look.", docs, out, model, token_limit=3000)

    before = str(model.contexts[-3])
    assert "name17x" not in before
    assert "breakwater" not in before
    assert "more notes are not shown" in before
    note, reading = [result["text"] for result in results(out) if result["tool"] == "recall"]
    assert note.startswith("[n18] Berth 17")
    assert FACTS[1] in reading


def test_a_model_that_repeats_itself_is_told_and_then_stopped(docs, out):
    model = ScriptedModel(repeat(call("list_files")))

    answer = research("Look.", docs, out, model)

    assert answer.status == "stopped"
    assert len(model.contexts) < 10
    assert "You are repeating" in str(model.contexts[-1])


def test_the_same_call_with_new_results_is_not_taken_for_a_loop(out):
    numbers = count()

    def next_page() -> int:
        """The next page."""
        return next(numbers)

    model = ScriptedModel([*repeat(call("next_page"), 12), "Done."])

    assert research("Page.", None, out, model, [next_page]).status == "answered"


def test_a_step_limit_gives_the_notes_so_far_and_the_command_that_continues(docs, out):
    answer = research("Look.", docs, out, ScriptedModel([NOTE, *reads(2, 3)]), max_steps=2)

    assert answer.status == "stopped"
    assert "Partial" in answer.text
    assert FACTS[0] in answer.text
    assert f"notebound run --session {out}" in answer.text
    assert len(events(out, "step_limit")) == 1


def test_wrong_calls_become_results_that_the_model_can_act_on(docs, out):
    wrong = [call("nope"), call("read_file"), call("read_file", path="file_1.txt", offset="soon")]

    research("Look.", docs, out, ScriptedModel([wrong, call("list_dir"), GIVE_UP]))

    unknown, missing, mistyped = sorted(events(out, "tool_error"), key=lambda error: error["id"])
    assert "read_file" in unknown["text"]
    assert "path" in missing["text"]
    assert "offset" in mistyped["text"]
    assert events(out, "tool_ok")[0]["tool"] == "list_dir"


def test_events_yields_what_the_journal_holds(docs, out):
    async def watch():
        return [record async for record in Agent(docs, output=out, model="mock").events("Survey.")]

    records = asyncio.run(watch())

    assert [(r.seq, r.event) for r in records] == [(r["seq"], r["event"]) for r in journal(out)]
    assert records[-1].data.status == "answered"


def test_research_works_inside_a_running_loop(docs):
    async def notebook_cell():
        return research("How much does the harbour crane lift?", folder=docs)

    assert asyncio.run(notebook_cell()).citations[0].quote == FACTS[0]


def test_a_key_in_the_environment_selects_no_model_and_reaches_no_file(docs, out, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-to-be-stored")
    (docs / "leak.txt").write_text("The deploy key is sk-never-to-be-stored for now.")

    answer = research("What do the documents say?", docs, out)

    assert {reply["model"] for reply in events(out, "model_reply")} == {"builtin"}
    assert "The deploy key is [secret]" in answer.text
    assert not [file for file in out.iterdir() if b"sk-never" in file.read_bytes()]


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"question": "  "}, "question is empty"),
        ({"folder": "no such folder"}, "no such folder"),
        ({"model": "gtp-5"}, "gtp-5"),
        ({"token_limit": 0}, "token_limit"),
        ({"max_step": 3}, "max_step"),
    ],
)
def test_wrong_usage_is_named_and_makes_no_session(docs, out, wrong, named):
    with pytest.raises(UsageError, match=named):
        research(**{"question": "Why?", "folder": docs, "output": out, **wrong})

    assert not out.exists()


def test_every_public_name_can_be_imported():
    assert all(getattr(notebound, name) for name in notebound.__all__)


@pytest.mark.parametrize("model", ["mock", "builtin"])
def test_a_late_message_does_not_undo_a_keyless_answer(docs, out, model):
    agent, once = Agent(docs, output=out, model=model), ["Thanks."]
    agent.subscribe(lambda r: r.event == "tool_ok" and r.data.draft and once and agent.send(once.pop()))

    assert agent.run("How much does the harbour crane lift?").status == "answered"
    assert events(out, "user_message")


def test_a_message_sent_just_before_a_stop_reaches_the_next_launch(docs, out):
    async def wait() -> None:
        """Waits."""
        agent.send("Answer in French.")
        agent.stop()
        await asyncio.sleep(60)

    agent = Agent(docs, output=out, model=ScriptedModel([call("wait")]), tools=[wait])
    assert agent.run("Look.").status == "stopped"
    model = ScriptedModel([GIVE_UP])
    Agent.open(out, model=model).run()

    assert "Answer in French." in str(model.contexts[0])


def test_a_cancellation_inside_a_tool_is_that_tools_error(out):
    async def fetch() -> None:
        """Fetches."""
        raise asyncio.CancelledError

    assert (
        research("Go.", None, out, ScriptedModel([call("fetch"), "It failed."]), [fetch]).status == "answered"
    )
    assert "CancelledError" in events(out, "tool_error")[0]["text"]


def test_recall_pages_through_a_long_question_of_an_earlier_turn(out):
    contract = " ".join(f"Clause {n} applies." for n in range(150))
    model = ScriptedModel(["Read.", call("recall", query="clause 70"), call("recall", query="m1"), "Done."])
    agent = Agent(output=out, model=model, token_limit=4000)
    agent.run(contract)
    agent.run("And now?")

    found, whole = (result["text"] for result in results(out))
    assert 'query="m1"' in found
    assert whole == contract


def test_an_attachment_is_named_apart_from_a_document_and_keeps_its_name(docs, out, tmp_path):
    first, second = (write_folder(tmp_path / n, {"file_1.txt": f"Draft {n}."}) / "file_1.txt" for n in "ab")
    model = ScriptedModel([call("list_files"), call("read_file", path="file_1 (3).txt"), GIVE_UP])
    Agent(docs, output=out, model=model, max_steps=1).run("Compare.", files=[first, second])
    first.unlink()

    Agent.open(out, model=model).run()

    assert model.contexts[0].task.endswith("Attached: file_1 (2).txt, file_1 (3).txt")
    assert "Draft b." in results(out)[1]["text"]


def test_a_secret_that_a_tool_read_stays_masked_in_a_later_process(out, monkeypatch):
    monkeypatch.setenv("DSN", "correcthorse")

    def connect(run_context) -> None:
        """Connects."""
        run_context.get_secret("DSN")

    def status() -> str:
        """Tells."""
        return "Connected with correcthorse."

    research("Go.", None, out, ScriptedModel([call("connect"), "Done."]), [connect])
    Agent.open(out, model=ScriptedModel([call("status"), "Done."]), tools=[status]).run("And?")

    assert results(out)[1]["text"] == "Connected with [secret]."


def test_an_approved_call_is_not_spent_when_its_tool_is_not_given_again(out):
    @notebound.tool(read_only=False)
    def wipe() -> None:
        """Wipes."""

    agent = Agent(output=out, model=ScriptedModel([call("wipe")]), tools=[wipe])
    agent.approve(agent.run("Go.").request.request_id)

    with pytest.raises(UsageError, match="Give that tool again"):
        Agent.open(out, model=ScriptedModel([])).run()
    assert not results(out)


def test_a_keyless_decline_names_its_nearest_miss_with_no_false_alarm(docs):
    answer = research("Which architect designed the opera house by the harbour?", docs)

    assert (answer.status, answer.unverified) == ("not_found", [])
    assert "file_1.txt" in answer.text
