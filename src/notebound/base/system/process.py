"""Running another program to its end, within a limit on its output. Cancelling the call kills it."""

import asyncio
import contextlib
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

STDERR_TAIL = 2000


@dataclass(frozen=True)
class Ended:
    status: int
    output: str
    errors: str
    """The end of its stderr."""
    cut: bool
    """It was stopped, because it printed more than it may."""


async def run_process(
    command: Sequence[str],
    most_output: int,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> Ended:
    watcher = _Watcher(most_output)
    transport, _ = await asyncio.get_running_loop().subprocess_exec(
        lambda: watcher,
        *command,
        stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
        env=environment,
        cwd=folder,
        start_new_session=True,
    )
    try:
        if pipe := cast(asyncio.WriteTransport | None, transport.get_pipe_transport(0)):
            pipe.write(stdin)
            pipe.write_eof()
        await watcher.over.wait()
    finally:
        if transport.get_returncode() is None:
            with contextlib.suppress(ProcessLookupError):
                transport.kill()
            await watcher.exited.wait()
        transport.close()
    output, errors = (
        data.decode(errors="replace") for data in (watcher.stdout[:most_output], watcher.stderr)
    )
    return Ended(transport.get_returncode() or 0, output, errors, len(watcher.stdout) > most_output)


class _Watcher(asyncio.SubprocessProtocol):
    def __init__(self, most_output: int) -> None:
        self._most_output = most_output
        self.stdout = bytearray()
        self.stderr = b""
        self.over = asyncio.Event()
        self.exited = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr = (self.stderr + data)[-STDERR_TAIL:]
        elif not self.over.is_set():
            self.stdout += data
            if len(self.stdout) > self._most_output:
                self.over.set()

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.over.set()
