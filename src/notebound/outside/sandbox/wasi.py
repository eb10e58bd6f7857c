"""WASI modules and components on wasmtime.

They run in a worker process, because wasmtime cannot interrupt a module that sleeps or waits. The worker is
kept between calls, and each call is a new instance in it.
"""

import asyncio
import contextlib
import os
import sys
from importlib import metadata
from pathlib import Path

import msgspec
from msgspec import Struct

from notebound.errors import missing_extra
from notebound.outside.sandbox.limits import BUILD, Limits, SandboxError
from notebound.outside.sandbox.manifest import Manifest
from notebound.outside.sandbox.runtime import Builder, Invocation, Runtime

_LONGEST_REPLY = 2**24


class Job(Struct, frozen=True):
    """For the worker: compile `source` if there is one, and otherwise run what was compiled."""

    snapshot: str
    limits: Limits
    source: str = ""
    arguments: list[str] = []
    variables: dict[str, str] = {}
    stdin: bytes = b""


class Reply(Struct, frozen=True):
    stdout: bytes = b""
    error: str = ""


class Wasi(Runtime):
    name = "wasmtime"

    def __init__(self, manifest: Manifest, builder: Builder | None) -> None:
        try:
            self.identity = f"{self.name} {metadata.version('wasmtime')}"
        except metadata.PackageNotFoundError:
            raise missing_extra(f"The WebAssembly tool {manifest.tool.name}", "wasm") from None
        self.caveats = []
        self._command = manifest.wasi_command
        self._builder = builder
        self._worker: asyncio.subprocess.Process | None = None
        self._one_at_a_time = asyncio.Lock()

    async def build(self, snapshot: Path) -> None:
        if self._builder:
            await self._builder.build_files(snapshot)
        folder = (snapshot / "tool").resolve()
        module = (folder / self._command[0]).resolve()
        if not (module.is_relative_to(folder) and module.is_file()):
            raise SandboxError(
                f"`entrypoint.run` names {self._command[0]}, which is not in the tool's folder."
            )
        await self._ask(Job(str(snapshot), BUILD, str(module)))
        await self._end_worker()  # The compiler's memory is not given back.

    async def run(self, snapshot: Path, invocation: Invocation) -> str:
        variables = invocation.variables | invocation.secrets
        job = Job(str(snapshot), invocation.limits, "", self._command, variables, invocation.stdin)
        return (await self._ask(job)).decode(errors="replace")

    async def close(self) -> None:
        self._one_at_a_time = asyncio.Lock()  # The next launch may have another event loop.
        await self._end_worker()

    async def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with contextlib.suppress(ProcessLookupError):
                worker.kill()
            await worker.communicate(b"")

    async def _ask(self, job: Job) -> bytes:
        async with self._one_at_a_time:
            try:
                reply = await self._exchange(job)
                if reply.error:
                    raise SandboxError(reply.error)
            except BaseException:
                await self._end_worker()
                raise
        return reply.stdout

    async def _exchange(self, job: Job) -> Reply:
        new = self._worker is None
        self._worker = worker = self._worker or await _start_worker()
        assert worker.stdin and worker.stdout
        if new:  # Its own start is not charged to the tool.
            await worker.stdout.readline()
        try:
            worker.stdin.write(msgspec.json.encode(job) + b"\n")
            async with asyncio.timeout(job.limits.seconds):
                return msgspec.json.decode(await worker.stdout.readline(), type=Reply)
        except TimeoutError:
            return Reply(error=job.limits.out_of_time)
        except msgspec.DecodeError:
            return Reply(error="wasmtime stopped without a result.")


async def _start_worker() -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "notebound.outside.sandbox.wasi_worker"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        limit=_LONGEST_REPLY,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
    )
