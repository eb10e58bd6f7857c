import os
import subprocess
import sys

import pytest
from support.calls import Run
from support.sessions import results

import notebound
from notebound import Agent, Decision, PauseForInput, ScriptedModel, UsageError, call
from notebound.base.config.settings import Secrets, Settings
from notebound.session.masking import masked

KEY = "k-4471-harbour"


def test_state_lasts_for_the_run_and_settings_for_good():
    def visit(run_context) -> list[object]:
        """Visit."""
        run_context.state["visits"] = run_context.state.get("visits", 0) + 1
        run_context.set_setting("ever", run_context.get_setting("ever", 0) + 1)
        run_context.log("visiting")
        return [run_context.agent.name, run_context.state["visits"], run_context.get_setting("ever")]

    first = Run(call("visit"), call("visit"), tools=[visit], name="ada")
    assert first.texts == ['["ada",1,1]', '["ada",2,2]']
    assert first.progress == ["visiting"] * 2
    assert first.offered["visit"].parameters["properties"] == {}
    assert Run(call("visit"), tools=[visit]).texts == ['["researcher",1,3]']
    assert Settings().all() == {"ever": 3}


def leak(run_context, fail: bool = False):
    """Leak a secret in every way."""
    key = run_context.get_secret("PORT_PASS")
    yield f"using {key}"
    if fail:
        raise RuntimeError(f"bad key {key}")
    return {"key": key}


class Port:
    def required_secrets(self):
        return ["PORT_PASS"]

    def get_tools(self):
        return [leak]


def with_attribute():
    declared = lambda: None  # noqa: E731
    declared.__name__, declared.__doc__, declared.required_secrets = "f", "Doc.", lambda: ["PORT_PASS"]
    return declared


@pytest.mark.parametrize("tool", [Port(), notebound.tool(secrets="PORT_PASS")(leak), with_attribute()])
def test_a_script_is_told_which_secret_is_missing_before_any_step(tool):
    model = ScriptedModel(["Done"])
    with pytest.raises(UsageError, match="notebound set --secret PORT_PASS"):
        notebound.research("Why?", model=model, tools=[tool])
    assert model.contexts == []


@pytest.mark.parametrize("origin", ["environment", "store", "terminal"])
def test_a_secret_reaches_the_tool_and_nothing_else(origin, monkeypatch):
    if origin == "environment":
        monkeypatch.setenv("PORT_PASS", KEY)
    if origin == "store":
        Secrets().set("PORT_PASS", KEY)
    typed = Decision(values={"PORT_PASS": KEY}) if origin == "terminal" else None
    run = Run(call("leak"), call("leak", fail=True), tools=[Port()], ask=lambda request: typed)
    assert run.texts == ['{"key":"[secret]"}', "Error: RuntimeError: bad key [secret]"]
    assert run.progress[0] == "using [secret]"
    assert KEY not in run.recorded + str(run.model.contexts[-1])
    if origin != "environment" and os.name == "posix":
        assert Secrets().store.path.stat().st_mode & 0o077 == 0


def test_a_secret_is_masked_even_where_progress_is_cut_through_it(monkeypatch):
    def long(run_context):
        """Log at length."""
        run_context.log("." * 1990 + run_context.get_secret("PORT_PASS"))

    monkeypatch.setenv("PORT_PASS", KEY)
    assert KEY[:8] not in Run(call("long"), tools=[long]).recorded


def book(run_context):
    """Book a berth."""
    if "berth" not in run_context.replies:
        yield PauseForInput({"berth": "Which berth?"})
    return f"Booked {run_context.replies['berth']}."


def test_a_tool_that_asks_is_called_again_with_the_reply():
    run = Run(call("book"), tools=[book], ask=lambda request: Decision(values={"berth": "B2"}))
    assert (run.asked, run.texts) == (["Which berth?"], ["Booked B2."])


def test_a_question_that_the_user_declines_is_a_result():
    run = Run(call("ask_user", question="Why?"), ask_user=True, ask=lambda request: Decision(False))
    assert "did not answer" in run.texts[0]


def test_the_wait_for_ask_user_survives_a_restart():
    waiting = Run(call("ask_user", question="Which year?"), ask_user=True).answer
    assert (waiting.status, waiting.request.prompts) == ("waiting", {"answer": "Which year?"})
    model = ScriptedModel([call("ask_user", question="Which port?")])
    agent = Agent.open(waiting.session, model=model)
    agent.reply(waiting.request.request_id, {"answer": "2019"})
    assert agent.run().request.what == "Which port?"
    assert [result["text"] for result in results(agent.session)] == ["2019"]


def test_a_tool_added_in_mid_run_is_offered_from_the_next_step():
    def later() -> str:
        """Come later."""
        return "here"

    def unlock(run_context) -> None:
        """Unlock."""
        run_context.agent.add_tool(later)

    run = Run(call("unlock"), call("later"), tools=[unlock])
    assert ["later" in {tool.name for tool in context.tools} for context in run.model.contexts[:2]] == [
        False,
        True,
    ]
    assert run.texts[1] == "here"


CRASHING = """
import os, pathlib, notebound

@notebound.tool(read_only={read_only})
def pump() -> str:
    "Pump."
    mark = pathlib.Path(__file__).with_name("mark")
    if not mark.exists():
        mark.touch()
        os._exit(9)
    return "pumped again"
"""


@pytest.mark.parametrize(("read_only", "text"), [(True, "pumped again"), (None, "outcome is unknown")])
@pytest.mark.slow
def test_only_a_tool_that_reads_is_repeated_after_a_crash(tmp_path, read_only, text):
    (tmp_path / "pumps.py").write_text(CRASHING.format(read_only=read_only))
    script = (
        "from notebound import *\n"
        "research('Why?', output='s', model=ScriptedModel([call('pump')]), tools=['pumps.py'])"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    Agent.open(tmp_path / "s", model=ScriptedModel(["Done"])).run()
    [result] = results(tmp_path / "s")
    assert text in result["text"]


def test_a_secret_is_masked_in_a_url():
    assert masked("401 for /?k=ab%2Fcd%2B12%3D", {"ab/cd+12="}) == "401 for /?k=[secret]"


def test_a_reply_in_one_conversation_does_not_reach_a_clone():
    def name_it(run_context) -> object:
        """Ask for a name."""
        return run_context.state.get("name") or PauseForInput({"name": "Which name?"})

    first = Agent(model=ScriptedModel([call("name_it"), "Done"]), tools=[name_it])
    second = first.clone()

    first.reply(first.run("Name it.").request.request_id, {"name": "Petrel"})
    first.run()

    assert (first.tool_state, second.tool_state) == ({"name": "Petrel"}, {})
