"""The chat's commands that begin with a slash."""

from typing import Protocol

from notebound.apps.cli.terminal.asking import YES
from notebound.apps.cli.terminal.lines import indented
from notebound.apps.cli.terminal.view import View
from notebound.apps.conversation import documents
from notebound.apps.conversation.catalog import read_notes
from notebound.apps.conversation.conversation import Conversation
from notebound.apps.notebook.api import notebook_of
from notebound.base.config.options import Options
from notebound.base.config.settings import Settings
from notebound.errors import UsageError
from notebound.models import load_model
from notebound.session.events import Decision
from notebound.session.store import read_state
from notebound.session.values import Request

_MOST_LISTED = 200
COMMANDS = {
    "pause": ("", "wait before the next step"),
    "continue": ("", "end a pause, or take up a stopped question"),
    "approve": ("[once|session|always]", "allow the call that is waiting"),
    "reject": ("[why]", "refuse it; the model reads why"),
    "open": ("N", "show the quote [nN] among the text around it"),
    "documents": ("", "list the documents"),
    "scope": ("[name|clear]", "show the documents in scope, keep to some, or search all again"),
    "notes": ("", "show the notes"),
    "keep": ("[text]", "keep the last answer in the notebook, or add these words to it"),
    "compact": ("", "fold the context before the next step"),
    "effort": ("[level]", "show or set the reasoning effort"),
    "model": ("[name]", "show the model, or set it for new sessions"),
    "end": ("", "leave, as Ctrl-D does; Ctrl-C stops a run"),
    "help": ("", "show this list"),
}


class Talk(Protocol):
    view: View
    conversation: Conversation

    def use_model(self, name: str) -> None: ...


class Commands:
    """Each command is the method of that name, and returns what to tell the user."""

    def __init__(self, chat: Talk) -> None:
        self._chat = chat
        self.ended = False

    def run(self, name: str, words: str) -> None:
        if name not in COMMANDS:
            raise UsageError(f"There is no command /{name}. /help lists them.")
        if words and not COMMANDS[name][0]:
            raise UsageError(f"/{name} takes nothing after it.")
        command = getattr(self, f"_{name}")
        if said := command(words) if COMMANDS[name][0] else command():
            self._chat.view.say(said)

    def _pause(self) -> str:
        self._chat.conversation.agent.pause()
        return "Paused before the next step. /continue goes on."

    def _continue(self) -> None:
        self._chat.conversation.resume()

    def _approve(self, span: str) -> None:
        remember = "once" if span in ("", "once") else YES.get(span)
        if remember is None:
            raise UsageError("Say /approve once, /approve session or /approve always.")
        self._chat.conversation.decide(self._request(), Decision(True, remember))

    def _reject(self, why: str) -> None:
        self._chat.conversation.decide(self._request(), Decision(False, reason=why or "The user said no."))

    def _open(self, number: str) -> str:
        session = self._chat.conversation.agent.session
        if not (session and (digits := number.strip("[]n")).isdecimal()):
            raise UsageError("Say /open 3 for the quote [n3] of an answer.")
        verdict = documents.cited_passage(session, f"n{digits}")
        remark = f" ({verdict.status}: {verdict.detail})" if verdict.detail else ""
        passage = f"{verdict.before}>>> {verdict.citation.quote} <<<{verdict.after}"
        return "\n".join([f"{verdict.source}, {verdict.place}{remark}", *indented(passage)])

    def _documents(self) -> str:
        names = documents.listed(self._chat.conversation.agent)
        more = [f"and {len(names) - _MOST_LISTED:,} more"] if len(names) > _MOST_LISTED else []
        return "\n".join([*names[:_MOST_LISTED], *more]) or "There are no documents."

    def _scope(self, name: str) -> str:
        agent = self._chat.conversation.agent
        if name == "clear":
            documents.clear_scope(agent)
            return "All the documents are searched again."
        scope = documents.narrow(agent, name) if name else documents.in_scope(agent)
        return f"In scope: {', '.join(scope[:_MOST_LISTED])}" if scope else "All the documents are in scope."

    def _notes(self) -> str:
        session = self._chat.conversation.agent.session
        return (read_notes(session).rstrip() if session else "") or "There are no notes yet."

    def _keep(self, text: str) -> str:
        agent = self._chat.conversation.agent
        notebook = notebook_of(agent)
        if text:
            notebook.add(text)
        elif agent.session and (turn := read_state(agent.session).turn).result and turn.done:
            notebook.keep(turn.result)
        else:
            raise UsageError("There is no answer to keep yet. To add words of your own, say /keep TEXT.")
        return f"Kept in {notebook.path}"

    def _compact(self) -> str:
        agent = self._chat.conversation.agent
        if not self._chat.conversation.busy and (not agent.session or read_state(agent.session).turn.done):
            return "There is nothing to fold: a new question starts from the notes and the earlier answers."
        agent.compact()
        return "The context is folded before the next step."

    def _effort(self, level: str) -> str:
        agent = self._chat.conversation.agent
        if not level:
            return f"The effort is {agent.options.effort or 'left to the model'}."
        agent.adjust(effort=level)
        return f"The effort is {level}, from the next step."

    def _model(self, name: str) -> str:
        conversation = self._chat.conversation
        current = conversation.agent.options.model
        if not name:
            return f"This session uses {current}."
        load_model(Options(model=name))  # Refuses a wrong name before it is saved.
        Settings().set("model", name)
        if conversation.agent.session or conversation.busy:
            return f"New sessions use {name}. This one keeps {current}."
        self._chat.use_model(name)
        return f"New sessions use {name}, beginning with this one."

    def _end(self) -> None:
        self.ended = True

    def _help(self) -> str:
        return "\n".join(f"{f'/{name} {words}':<32}{text}" for name, (words, text) in COMMANDS.items())

    def _request(self) -> Request:
        if not (requests := self._chat.conversation.requests):
            raise UsageError("Nothing is waiting.")
        return requests[0]
