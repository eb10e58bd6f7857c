import asyncio

from support.sessions import FACTS, events

from notebound import Agent, Model, ModelReply, call
from notebound.models.protocol import ModelError
from notebound.tools.adapters.functions import function_tool


class Team(Model):
    """Plays a script for each task, by the steps that its context shows."""

    name = "team"

    def __init__(self, scripts):
        self.scripts = scripts
        self.contexts = []

    async def reply(self, context):
        self.contexts.append(context)
        reply = self.scripts[context.task][len(context.steps)]
        if callable(reply):
            reply = await reply()
        return ModelReply(reply) if isinstance(reply, str) else ModelReply(calls=(reply,))


def note(number):
    return call("add_note", text="A fact.", source=f"file_{number}.txt", quote=FACTS[number - 1])


def scripts(**changes):
    return {
        "Both?": [call("delegate", questions=["Crane?", "Pilots?"]), "Strong [n1], and offshore [n2]."],
        "Crane?": [note(1), "Strong [n1]."],
        "Pilots?": [note(2), "Offshore [n1]."],
    } | {f"{task}?": script for task, script in changes.items()}


def test_children_work_at_once_in_clean_contexts_and_their_notes_come_back_citable(docs, out):
    together = asyncio.Barrier(2)

    def after_meeting(reply):
        async def meet():
            await asyncio.wait_for(together.wait(), 30)
            return reply

        return meet

    model = Team(
        scripts(Crane=[after_meeting(note(1)), "A [n1]."], Pilots=[after_meeting(note(2)), "B [n1]."])
    )

    answer = Agent(docs, output=out, model=model, agents=True).run("Both?")

    assert [citation.quote for citation in answer.citations] == FACTS[:2]
    assert "B [n2]." in events(out, "tool_ok")[0]["text"]
    assert answer.usage.steps == 6
    for context in (context for context in model.contexts if context.task != "Both?"):
        assert "Both?" not in str(context)
        assert "delegate" not in [tool.name for tool in context.tools]


def test_children_spend_the_parents_budget_and_resume_with_it(docs, out):
    model = Team(scripts())
    agent = Agent(docs, output=out, model=model, agents=True, max_steps=3)

    stopped = agent.run("Both?")
    steps_at_stop = len(model.contexts)
    answer = agent.run()

    assert (stopped.status, steps_at_stop) == ("stopped", 3)
    assert (answer.status, len(model.contexts)) == ("answered", 6)
    assert len(answer.citations) == 2


def test_a_childs_approval_reaches_the_user_by_name_and_its_tool_result_can_be_cited(docs, out):
    ran = []

    def weigh() -> str:
        """Weigh the load."""
        ran.append(True)
        return "The load is heavy."

    crane = [
        call("weigh"),
        call("add_note", text="Load", source="weigh", quote="load is heavy"),
        "Heavy [n1].",
    ]
    options = {"model": Team(scripts(Crane=crane)), "tools": [function_tool(weigh, read_only=False)]}

    waiting = Agent(docs, output=out, agents=True, **options).run("Both?")
    assert (waiting.status, waiting.request.agent, ran) == ("waiting", "c1-1", [])

    restarted = Agent.open(out, **options)
    restarted.approve(waiting.request.request_id)
    answer = restarted.run()

    assert ran == [True]
    assert (answer.citations[0].source, answer.citations[0].quote) == ("c1-1/weigh#c1", "load is heavy")


def test_children_resume_after_the_server_has_failed(docs, out):
    outage = [True]

    async def failing():
        if outage:
            raise ModelError("The server is down.")
        return "Strong [n1]."

    agent = Agent(docs, output=out, model=Team(scripts(Crane=[note(1), failing])), agents=True)
    assert agent.run("Both?").status == "error"
    outage.clear()

    assert len(agent.run().citations) == 2


def test_the_parent_is_told_what_in_a_childs_answer_is_unverified(docs, out):
    model = Team(scripts(Crane=[note(1), *["It lifts 999 [n1]."] * 2]))

    Agent(docs, output=out, model=model, agents=True).run("Both?")

    assert "Unverified: 999" in str(model.contexts[-1])


def test_more_questions_than_run_at_once_wait_for_their_turn(docs, out):
    questions = {f"Question {number}?": [note(1), "Strong [n1]."] for number in range(9)}
    model = Team(questions | {"All?": [call("delegate", questions=list(questions)), "Strong [n1]."]})

    Agent(docs, output=out, model=model, agents=True).run("All?")

    assert events(out, "tool_ok")[0]["text"].count("(answered)") == 9
