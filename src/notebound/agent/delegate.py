"""Sub-agents: children with a clean context and their own journal, inside the parent's limits."""

import asyncio
import dataclasses
from collections.abc import Callable

from msgspec.structs import replace

from notebound.agent.children import run_child
from notebound.agent.running import Runnable, caller_of
from notebound.base.config.options import EXTERNAL, Options
from notebound.base.system.threads import all_settled
from notebound.context.view import Context
from notebound.evidence.citations import CITE, cited_ids
from notebound.evidence.values import Note
from notebound.models import load_model
from notebound.models.protocol import Model, Traits
from notebound.notes.sources import Sources, keep_snapshot
from notebound.session import events as e
from notebound.session.session import CHILDREN
from notebound.session.state import State
from notebound.session.store import read_state
from notebound.session.values import Answer
from notebound.tools.adapters.functions import function_tool, portable_name
from notebound.tools.permission import agent_action
from notebound.tools.requests import Waiting
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Postponed, Tool, ToolFailure

AT_ONCE = 8
"""Further questions wait for their turn."""
_HANDS_OVER = "an external agent"


async def _delegate(run_context: RunContext, questions: list[str]) -> str:
    """Hand self-contained sub-questions to helpers that work at once. Their checked notes become yours."""
    return await _hand_over(run_context, questions, run_context.agent.options.model)


def external_delegate(model: str) -> Tool:
    """`model` is "agent:NAME"."""
    load_model(Options(model=model))  # Refuses a wrong name now.

    async def ask(run_context: RunContext, question: str) -> str:
        """Hand a self-contained sub-question to this other agent. Its checked notes become yours."""
        return await _hand_over(run_context, [question], model)

    name = portable_name(f"ask_{model.removeprefix(EXTERNAL)}")
    tool = function_tool(ask, name=name, repeatable=True, timeout=None, quotable=False)
    return dataclasses.replace(tool, origin=_HANDS_OVER)


async def _hand_over(run_context: RunContext, questions: list[str], model: str) -> str:
    if not questions or not all(map(str.strip, questions)):
        raise ToolFailure("Give one question or more, none of them empty.")
    children = [_Child(run_context, number, question, model) for number, question in enumerate(questions, 1)]
    turns = asyncio.Semaphore(AT_ONCE)

    async def in_turn(child: _Child) -> Answer:
        async with turns:
            return await child.run()

    answers = await all_settled(map(in_turn, children))
    if any(answer.status == "waiting" for answer in answers):
        raise Waiting
    for child in children:
        if child.interruption:
            raise Postponed(child.interruption)
    return "\n\n".join(child.report(answer) for child, answer in zip(children, answers, strict=True))


delegate = function_tool(_delegate, name="delegate", repeatable=True, timeout=None, quotable=False)


class _Borrowed(Model):
    """The parent's model, which the parent opens and closes."""

    def __init__(self, model: Model, traits: Traits) -> None:
        self.name = model.name
        self._model = model
        self._traits = traits

    async def open(self, notify: Callable[[str], None]) -> Traits:
        return self._traits

    async def reply(self, context: Context) -> e.ModelReply:
        return await self._model.reply(context)


class _Child:
    def __init__(self, run_context: RunContext, number: int, question: str, model: str) -> None:
        self._model = model
        self._context = run_context
        self._parent = caller_of(run_context)
        self._question = question
        self.name = f"{run_context.call.id}-{number}"
        self._folder = self._parent.session.folder / CHILDREN / self.name
        self.interruption: e.StepLimit | e.Stopped | None = None
        """A cap or a failing server ends the parent's launch too, and the child resumes with it."""

    async def run(self) -> Answer:
        attached = self._parent.session.state.attached.values()
        return await run_child(self._agent(), self._folder, self._question, self._context, attached)

    def _agent(self) -> Runnable:
        """The parent's model, documents and open tools, and no way to delegate further."""
        parent = self._parent
        agent = parent.agent.clone(output=self._folder)
        agent.name, agent.ask, agent.tool_state = self.name, None, parent.agent.tool_state
        agent.model = _Borrowed(parent.agent.model, parent.traits)
        agent.parts = dataclasses.replace(agent.parts, notes=None, library=parent.library)
        agent.options = replace(agent.options, agents=False, max_seconds=None)
        agent.tools = [
            tool for tool in parent.open_tools if tool is not delegate and tool.origin != _HANDS_OVER
        ]
        if self._model.startswith(EXTERNAL):  # One such agent holds one conversation.
            agent.options = replace(agent.options, model=self._model, code=False, summary="code", effort=None)
            agent.model = load_model(agent.options)
            agent.tools.append(agent_action)
        agent.subscribe(self._watch)
        return agent

    def report(self, answer: Answer) -> str:
        """The child's answer, with its notes taken over and cited by their new ids."""
        state = read_state(self._folder)
        adopted = self._adopt(state)
        text = state.turn.finish.text if state.turn.finish else answer.text.partition("\n")[0]

        def renumbered(written: str) -> str:
            return " ".join(
                f"[{adopted[i].id}]" if i in adopted else "(no source)" for i in cited_ids(written)
            )

        lines = [f"{self._question} ({answer.status})", CITE.sub(lambda match: renumbered(match[0]), text)]
        lines += [
            f"Unverified: {item.text}: {item.reason}"
            for item in answer.unverified
            if item.text not in state.notes.current
        ]
        return "\n".join(lines + [f"[{note.id}] {note.source}: {note.text}" for note in adopted.values()])

    def _adopt(self, state: State) -> dict[str, Note]:
        session = self._parent.session
        theirs = Sources(self._parent.library, session.gate, self._folder)
        adopted = {}
        for note in state.notes.current.values():
            if not note.source or note.stale:
                continue
            source = note.source
            if snapshot := theirs.snapshot(source):
                keep_snapshot(session, snapshot)
            elif "#" in source and self._parent.sources.current(inner := f"{self.name}/{source}"):
                source = inner
            adopted[note.id] = self._parent.notes.add(replace(note, source=source))
        return adopted

    def _watch(self, record: e.Record) -> None:
        match event := record.data:
            case e.StepLimit() | e.Stopped(cause="tokens" | "cost" | "model" | "login"):
                self.interruption = event
