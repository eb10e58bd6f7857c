"""The dialect of `notebound run rpc`: flat records, a prompt that steers, and a stop that ends it all."""

from pathlib import Path

import msgspec

from notebound.apps.servers.rpc import lines
from notebound.apps.servers.rpc.server import Server
from notebound.session.events import Record
from notebound.session.store import session_name


class FlatServer(Server):
    _stopped = False

    def show(self, record: Record) -> None:
        head = {"seq": record.seq, "time": record.time, "event": record.event}
        self._send("record", record=msgspec.to_builtins(record.data) | head)

    def _greet(self, session: str, **more: object) -> None:
        super()._greet(session, run=session_name(Path(session)))

    def _take(self, line: lines.ClientLine) -> bool:
        if isinstance(line, lines.Stop):
            self._stopped = True
            return False
        return super()._take(lines.Message(line.text, line.files) if isinstance(line, lines.Prompt) else line)

    async def _finish(self) -> None:
        if self._stopped:
            await self._conversation.abandon()
        await super()._finish()
