"""One conversation over JSON lines: the client's on stdin, and ours on stdout."""

import threading
from typing import BinaryIO, TextIO

import msgspec

from notebound.agent.api import Agent
from notebound.apps.conversation.conversation import Conversation
from notebound.apps.servers.rpc import lines
from notebound.base.system.streams import discard, write_json
from notebound.base.system.threads import in_thread
from notebound.base.version import __version__
from notebound.errors import NoteboundError, UsageError
from notebound.session.events import Decision, Record
from notebound.session.values import Remember, Request

PROTOCOL = 1
_SPANS: dict[str | bool, Remember] = {
    **dict.fromkeys((False, "once"), "once"),
    **dict.fromkeys((True, "app", "session"), "session"),
    "always": "always",
}


class Server:
    def __init__(self, agent: Agent, output: TextIO) -> None:
        self._agent = agent
        self._output = output
        self._writing = threading.Lock()
        self._conversation = Conversation(agent, self, fresh=True)
        self.client_gone = False

    async def serve(self, source: BinaryIO, session: str) -> None:
        self._greet(session)
        number = 0
        while (raw := await in_thread(lambda: lines.next_line(source))) and not self.client_gone:
            number += 1
            try:
                if (raw.strip() or len(raw) > lines.MOST_BYTES) and not self._take(lines.read_line(raw)):
                    break
            except (NoteboundError, OSError, ValueError) as error:
                self._send("error", message=str(error), line=number)
        await self._finish()

    def show(self, record: Record) -> None:
        self._send("record", record=record)

    def waiting(self, request: Request) -> None:
        self._send("waiting", **msgspec.structs.asdict(request))

    def failed(self, message: str) -> None:
        self._send("error", message=message, line=None)

    def _greet(self, session: str, **more: object) -> None:
        model = self._agent.options.model
        self._send("started", protocol=PROTOCOL, version=__version__, session=session, model=model, **more)

    async def _finish(self) -> None:
        await self._conversation.close()

    def _take(self, line: lines.ClientLine) -> bool:
        """False when the conversation is to end."""
        conversation = self._conversation
        match line:
            case lines.Prompt():
                conversation.prompt(line.text, line.files)
            case lines.Message():
                conversation.message(line.text, line.files)
            case lines.Pause():
                self._agent.pause()
            case lines.Continue():
                conversation.resume()
            case lines.Stop():
                conversation.stop()
            case lines.End():
                return False
            case _:
                request = conversation.request(line.request_id)
                if line.agent not in (None, request.agent):
                    raise UsageError(
                        f"Request {request.request_id} is from {request.agent}, not {line.agent}."
                    )
                conversation.decide(request, _decision(line, request))
        return True

    def _send(self, kind: str, /, **fields: object) -> None:
        with self._writing:
            try:
                write_json(self._output, {"type": kind, **fields})
            except BrokenPipeError:
                discard(self._output)
                self.client_gone = True
                self._agent.stop()


def _decision(line: lines.Approve | lines.Reject | lines.Confirm | lines.Input, request: Request) -> Decision:
    match line:
        case lines.Confirm() if request.kind == "input":
            return Decision(values=dict.fromkeys(request.prompts, "yes" if line.accept else "no"))
        case lines.Approve() | lines.Confirm(accept=True):
            return Decision(True, _SPANS[line.remember])
        case lines.Reject() | lines.Confirm():
            return Decision(False, reason=line.reason)
        case lines.Input() if request.kind != "approval":
            only = line.text is not None and len(request.prompts) == 1
            return Decision(values=dict.fromkeys(request.prompts, line.text or "") if only else line.values)
    raise UsageError(f"Request {request.request_id} is for an approval. Send approve, reject or confirm.")
