"""Running a runtime's own program under the limits on time and output."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from notebound.sandbox.limits import Limits, SandboxError

STDERR_TAIL = 2000
_KILLED = 137


async def run_process(
    command: Sequence[str],
    limits: Limits,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """What it printed. Raises `SandboxError` at a limit, and for any exit status but 0."""
    watcher = _Watcher(limits.output)
    try:
        transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: watcher, *command, env=environment, cwd=folder, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise SandboxError(f"{command[0]} could not be started: {error}") from error
    try:
        pipe = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
        pipe.write(stdin)
        pipe.write_eof()
        async with asyncio.timeout(limits.seconds):
            await watcher.over.wait()
    except TimeoutError:
        raise SandboxError(limits.out_of_time) from None
    finally:
        if transport.get_returncode() is None:
            with contextlib.suppress(ProcessLookupError):
                transport.kill()
            await watcher.exited.wait()
        transport.close()
    if len(watcher.stdout) > limits.output:
        raise SandboxError(limits.flooded)
    if status := transport.get_returncode():
        # Some tools report their errors on stdout.
        raise exit_error(status, bytes(watcher.stderr.strip() or watcher.stdout), limits)
    return watcher.stdout.decode(errors="replace")


def exit_error(status: int, stderr: bytes, limits: Limits) -> SandboxError:
    hint = f" It was killed, most likely at its memory limit of {limits.memory_mb} MB." * (status == _KILLED)
    said = stderr[-STDERR_TAIL:].decode(errors="replace").strip()
    return SandboxError(f"It exited with status {status}.{hint}\n{said}".strip())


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
