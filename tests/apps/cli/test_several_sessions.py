"""What a front end of one's own relies on: several sessions at once, each steered separately."""

import asyncio
import threading
from pathlib import Path

from support.sessions import events
from support.terminal import wait_until

import notebound
from notebound import Agent, Decision, ScriptedModel, call


def poster(posted, text, **options):
    @notebound.tool(read_only=False)
    def post(text: str) -> str:
        """Post a letter."""
        posted.append(text)
        return "Posted."

    return Agent(
        model=ScriptedModel([call("post", text=text), f"Done with {text}."]), tools=[post], **options
    )


def test_one_session_finishes_while_others_are_paused_or_wait_for_approval():
    async def main():
        posted, decided = [], asyncio.Future()
        paused = poster(posted, "paused", ask=lambda _: Decision())
        waiting = poster(posted, "waiting", ask=lambda _: decided)
        free = poster(posted, "free", ask=lambda _: Decision())
        paused.pause()
        held = [asyncio.create_task(agent.arun(f"Post {n}")) for n, agent in enumerate((paused, waiting))]
        records = [record async for record in free.events("Post it")]
        assert (records[-1].data.text, posted, paused.model.contexts) == ("Done with free.", ["free"], [])

        paused.send("Use a blue envelope")
        paused.unpause()
        decided.set_result(Decision(False, reason="Wrong address."))
        answers = await asyncio.gather(*held)
        assert [answer.text for answer in answers] == ["Done with paused.", "Done with waiting."]
        assert posted == ["free", "paused"]
        assert "blue envelope" in str(paused.model.contexts[0])
        assert "Wrong address." in str(waiting.model.contexts[1])
        assert len({agent.session for agent in (paused, waiting, free)}) == 3

    asyncio.run(main())


def test_a_run_is_stopped_from_another_thread_and_resumes():
    agent, answers = poster([], "late", ask=lambda _: Decision()), []
    agent.pause()
    running = threading.Thread(target=lambda: answers.append(agent.run("Post it")))
    running.start()
    wait_until(lambda: agent.session)
    agent.stop()
    running.join()
    agent.unpause()
    assert (answers[0].status, agent.run().status) == ("stopped", "answered")


def test_a_call_rejected_after_a_restart_never_runs():
    posted = []
    first = poster(posted, "never")
    answer = first.run("Post it")
    again = Agent.open(answer.session, model=ScriptedModel(["I could not."]), tools=first.tools[-1:])
    again.reject(answer.request.request_id, "No.")
    assert (again.run().text, posted) == ("I could not.", [])
    assert [blocked["tool"] for blocked in events(Path(answer.session), "blocked")] == ["post"]
