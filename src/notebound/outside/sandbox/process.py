"""Running a runtime's own program under the limits on time and output."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

from notebound.base.system.process import STDERR_TAIL, run_process
from notebound.outside.sandbox.limits import Limits, SandboxError

_KILLED = 137


async def run_limited(
    command: Sequence[str],
    limits: Limits,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """What it printed. Raises `SandboxError` at a limit, and for any exit status but 0."""
    try:
        async with asyncio.timeout(limits.seconds):
            ended = await run_process(command, limits.output, stdin, environment, folder)
    except TimeoutError:
        raise SandboxError(limits.out_of_time) from None
    except (OSError, ValueError) as error:
        raise SandboxError(f"{command[0]} could not be started: {error}") from error
    if ended.cut:
        raise SandboxError(limits.flooded)
    if ended.status:  # Some tools report their errors on stdout.
        raise exit_error(ended.status, (ended.errors.strip() or ended.output).encode(), limits)
    return ended.output


def exit_error(status: int, stderr: bytes, limits: Limits) -> SandboxError:
    hint = f" It was killed, most likely at its memory limit of {limits.memory_mb} MB." * (status == _KILLED)
    said = stderr[-STDERR_TAIL:].decode(errors="replace").strip()
    return SandboxError(f"It exited with status {status}.{hint}\n{said}".strip())
