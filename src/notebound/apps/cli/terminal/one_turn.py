"""`notebound run`: one turn, shown on stderr, with its answer or its records on stdout."""

import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Literal, TextIO

from notebound.agent.api import Agent
from notebound.apps.cli.terminal.asking import ask_on_terminal
from notebound.apps.cli.terminal.lines import usage_text
from notebound.apps.cli.terminal.view import View
from notebound.apps.cli.terminal.views import view_on
from notebound.apps.notebook.api import notebook_of
from notebound.base.system.streams import can_ask, discard, takes_styles, write_json
from notebound.session.events import Record
from notebound.session.follow import follow
from notebound.session.store import read_state, resume_command
from notebound.session.values import Answer
from notebound.tools.requests import decline

Form = Literal["full", "alone", "json"]
"""The work and the answer, the answer alone, or the records."""


def run_turn(
    agent: Agent, question: str | None, stdout: TextIO, *, fresh: bool, form: Form, keep: bool = False
) -> int:
    notebook = notebook_of(agent) if keep else None
    view = view_on(sys.stderr) if form == "full" else View(sys.stderr, quiet=True)
    agent.ask = partial(ask_on_terminal, view) if can_ask() else decline
    agent.on_indexing = view.indexing
    _subscribe(agent, view.show, sys.stderr)
    if form == "json":
        _subscribe(agent, partial(write_json, stdout), stdout)
    written: deque[Record] = deque(maxlen=1)
    agent.subscribe(written.append)
    try:
        with view.working():
            answer = agent.run(question, fresh=fresh)
    except KeyboardInterrupt:
        if agent.session is None:
            raise
        view.say(f"\nInterrupted. To continue: {resume_command(agent.session)}")
        view.say(usage_text(read_state(agent.session).turn.usage), "dim")
        return 130

    if answer.status == "error":
        view.say(f"notebound: {answer.text}", "red")
    elif form != "json":
        _print_answer(answer, stdout, alone=form == "alone")
    elif not written and answer.session:  # It was finished already, so nothing new was written.
        write_json(stdout, list(follow(answer.session))[-1])
    if not written and answer.citations:
        view.say("This is the earlier answer. `notebound verify` checks it against today's sources.")
    if notebook and answer.status in ("answered", "not_found"):
        notebook.keep(answer)
        view.say(f"Kept in {notebook.path}", "dim")
    elif notebook:
        view.say("Nothing was kept, since there is no answer yet. Give --keep again when you go on.")
    view.say(usage_text(answer.usage), "dim")
    return 0 if answer.status == "answered" else 1


def _subscribe(agent: Agent, show: Callable[[Record], None], stream: TextIO) -> None:
    """Once the stream's reader has gone, the run stops in good order, and can be resumed."""

    def listen(record: Record) -> None:
        try:
            show(record)
        except BrokenPipeError:
            discard(stream)
            agent.stop()

    agent.subscribe(listen)


def _print_answer(answer: Answer, stdout: TextIO, *, alone: bool) -> None:
    if alone:
        View(stdout).answer(answer.text)
        return
    margin = "\n" if takes_styles(stdout) else ""
    view_on(stdout).answer(f"{margin}{answer.text}{margin}")
