import sys

import pytest
from support.calls import Run, approve
from support.folders import write_files
from support.sessions import events, results

import notebound
from notebound import Agent, ScriptedModel, UsageError, call
from notebound.base.config.settings import Settings


class Tally:
    def __init__(self):
        self.total = 0

    def get_tools(self):
        return [self.add, self.reset]

    def add(self, amount: int) -> int:
        """Add to the tally."""
        self.total += amount
        return self.total

    @notebound.tool(read_only=False)
    def reset(self) -> None:
        """Start again."""
        self.total = 0


def test_an_object_keeps_its_state_between_calls():
    run = Run(call("add", amount=2), call("reset"), call("add", amount=3), tools=[Tally()])
    assert (run.texts[0], run.asked, run.texts[2]) == ("2", ["reset {}"], "5")


@pytest.mark.slow
def test_langchain_tools_of_each_kind_run():
    tools = pytest.importorskip("langchain_core.tools")

    @tools.tool
    def multiply(a: int, b: int = 2) -> dict:
        """Multiply."""
        return {"product": a * b}

    async def closed() -> str:
        raise tools.ToolException("The lock is closed.")

    lock = tools.StructuredTool.from_function(
        coroutine=closed,
        name="lock",
        description="Open it.",
        handle_tool_error=True,
        metadata={"read_only": False},
    )
    older = tools.Tool("Shout loudly", str.upper, "Shout.")
    run = Run(
        call("multiply", a=4),
        call("multiply", a="many"),
        call("multiply", a=4, c=3),
        call("lock"),
        call("Shout_loudly", tool_input="ahoy"),
        tools=[multiply, lock, older],
        ask=approve,
    )
    assert run.offered["multiply"].parameters["required"] == ["a"]
    assert run.texts[0] == '{"product": 8}'
    assert "multiply(a, b). a: Input should be a valid integer" in run.texts[1]
    assert "'c' was unexpected" in run.texts[2]
    assert run.texts[3:] == ["Error: The lock is closed.", "AHOY"]
    assert run.asked == ["lock {}"]


def test_a_langchain_tool_with_a_json_schema_gets_checked_arguments():
    tools = pytest.importorskip("langchain_core.tools")
    schema = {"type": "object", "properties": {"a": {"type": "integer"}}, "required": ["a"]}
    double = tools.StructuredTool(
        name="double", description="Double.", args_schema=schema, func=lambda a: a * 2
    )

    run = Run(call("double", a=4), call("double", a="x"), tools=[double], ask=approve)

    assert (run.texts[0], "integer" in run.texts[1]) == ("8", True)


def test_an_agent_answers_each_question_afresh_from_its_own_documents(tmp_path):
    write_files(
        tmp_path,
        {"crane.txt": "The harbour crane lifts 62 tonnes.", "ferry.txt": "Ferries leave on Fridays."},
    )
    archive = Agent(tmp_path, name="archive", description="Knows the harbour.")
    run = Run(
        call("archive", question="How many tonnes does the harbour crane lift?"),
        call("archive", question="When do ferries leave?"),
        tools=[archive],
    )
    assert run.offered["archive"].description == "Knows the harbour."
    assert "62 tonnes" in run.texts[0] and "crane.txt" in run.texts[0]
    assert "Fridays" in run.texts[1] and "62 tonnes" not in run.texts[1]
    assert run.answer.usage.steps > 3
    assert archive.session is None


def test_an_inner_agent_asks_the_outer_user_even_across_a_restart():
    tally = Tally()
    tally.total = 5

    def clerk(*replies):
        return Agent(name="clerk", model=ScriptedModel(replies), tools=[tally])

    waiting = Run(call("clerk", question="Reset it."), tools=[clerk(call("reset"))], ask=None).answer
    assert (waiting.status, waiting.request.agent, tally.total) == ("waiting", "clerk", 5)
    agent = Agent.open(
        waiting.session, model=ScriptedModel(["Done"]), tools=[clerk(call("reset"), "It is reset.")]
    )
    agent.approve(waiting.request.request_id)
    second = agent.run()
    assert (second.status, tally.total) == ("waiting", 0)
    agent.reject(second.request.request_id)
    assert agent.run().status == "answered"
    assert [result["text"] for result in results(agent.session)] == ["It is reset."]


def test_the_callers_cap_holds_inside_an_inner_agent_which_resumes_with_it(out):
    tally = Tally()
    clerk = Agent(
        name="clerk",
        model=ScriptedModel([call("add", amount=1), call("add", amount=2), "Three."]),
        tools=[tally],
    )
    agent = Agent(output=out, model=ScriptedModel([call("clerk", question="Add."), "Done."]), tools=[clerk])

    agent.adjust(max_steps=2)
    stopped = agent.run("Count.")
    assert (stopped.status, stopped.usage.steps, tally.total) == ("stopped", 2, 1)

    agent.adjust(max_steps=10)
    assert (agent.run().status, tally.total) == ("answered", 3)
    assert [result["text"] for result in results(out)] == ["Three."]


def test_an_inner_agents_own_cap_ends_only_its_call():
    clerk = Agent(
        name="clerk", model=ScriptedModel([call("add", amount=1), "One."]), tools=[Tally()], max_steps=1
    )
    run = Run(call("clerk", question="Add."), tools=[clerk])
    assert run.texts[0].startswith("Error: clerk did not finish.") and run.answer.status == "answered"


def test_a_subclass_with_its_own_arguments_can_be_a_tool_and_can_delegate(docs):
    class Archive(Agent):
        def __init__(self, replies, **options):
            super().__init__(docs, name="archive", model=ScriptedModel(replies), **options)

    decline = call("write_summary", text="Nothing here.", found=False)
    archive = Archive([call("delegate", questions=["Who?"]), decline, decline], agents=True)
    run = Run(call("archive", question="Who built it?"), tools=[archive])
    assert run.texts[0].startswith("It found no answer.")


def test_an_inner_agent_that_fails_is_an_error_result():
    run = Run(call("researcher", question="Why?"), tools=[Agent(model=ScriptedModel([]))])
    assert run.texts[0].startswith("Error: researcher did not finish.")


TIDES = '''
from __future__ import annotations
from dataclasses import dataclass
from os.path import join
from tide_tables import HEIGHT

@dataclass
class Port:
    name: str

def tide(port: Port) -> str:
    """The tide."""
    return f"{port.name}: {HEIGHT} m"

def moon() -> str:
    """The moon."""

def _helper(): ...

def main(): ...
'''


@pytest.fixture
def project(tmp_path, monkeypatch):
    files = {
        "tides.py": TIDES,
        "tide_tables.py": "HEIGHT = 4",
        "chosen.py": "from tides import tide, moon\nTOOLS = [tide]",
        "quay/__init__.py": "",
        "quay/height.py": "HEIGHT = 4",
        "quay/water.py": TIDES.replace("tide_tables", ".height"),
        "broken.py": "import os\n1 / 0",
        "empty.py": "",
    }
    monkeypatch.chdir(write_files(tmp_path / "my project", files))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path / "my project"
    for name in ("tides", "tide_tables", "quay", "quay.height", "quay.water"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("tides.py", {"tide", "moon"}),
        ("tides", {"tide", "moon"}),
        ("./tides.py:tide", {"tide"}),
        ("chosen.py", {"tide"}),
        ("quay.water:tide", {"tide"}),
        ("quay/water.py", {"tide", "moon"}),
        ("sea", {"tide"}),
    ],
)
def test_a_named_tool_loads_again_from_another_folder(project, monkeypatch, source, names):
    Settings().set("tools", {"sea": f"{project / 'tides.py'}:tide"})
    first = Run(tools=[source, source])
    assert first.offered.keys() - Run().offered.keys() == names
    monkeypatch.chdir(project.parent)
    agent = Agent.open(
        first.agent.session, model=ScriptedModel([call("tide", port={"name": "Leith"}), "Done"])
    )
    agent.run("And the tide?")
    assert results(agent.session)[0]["text"] == "Leith: 4 m"


def test_an_installed_module_is_saved_by_its_name():
    run = Run(call("dedent", text="  a"), tools=["textwrap:dedent"])
    assert run.texts == ["a"]
    assert events(run.agent.session, "start")[0]["options"]["tools"] == ["textwrap:dedent"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("missing.py", "There is no tool 'missing.py'"),
        ("", "There is no tool"),
        ("quay.missing", "There is no tool"),
        ("broken.py", r"ZeroDivisionError: division by zero \(line 2\)"),
        ("empty.py", "holds no tool"),
        ("tides.py:sun", "has nothing called sun"),
    ],
)
def test_a_tool_that_cannot_be_loaded_says_why(project, source, message):
    with pytest.raises(UsageError, match=message):
        Agent(tools=[source])


def test_built_in_tools_are_offered_only_when_switched_on(tmp_path):
    everything = Run(shell=True, data=True, ask_user=True, allow_write=tmp_path).offered
    added = {"exec_cmd", "git_log", "json_parse", "compute_stats", "ask_user", "write_file"}
    assert everything.keys() - Run().offered.keys() == added
