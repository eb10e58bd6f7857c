"""Tools in Docker or Podman containers. The snapshot is an image, and each call is a new container.

A container is started from the snapshot's folder: Podman leaves a file called `oom` where it was started.
"""

import contextlib
import math
import os
import shutil
import subprocess
from collections.abc import AsyncIterator
from pathlib import Path

import msgspec
from msgspec import Struct

from notebound.outside.sandbox.limits import BUILD, PROCESSES, Limits, SandboxError
from notebound.outside.sandbox.manifest import IMAGES, Manifest
from notebound.outside.sandbox.process import run_limited
from notebound.outside.sandbox.runtime import PROXY_VARIABLES, Builder, Invocation

_CHORE = Limits(seconds=60)


class _Host(Struct, rename="camel"):
    cgroup_controllers: list[str] | None = None


class _Info(Struct):
    """From `info`: Podman gives `host`, and Docker the rest."""

    host: _Host | None = None
    MemoryLimit: bool = False
    PidsLimit: bool = False
    ServerVersion: str = ""

    def controls(self, resource: str) -> bool:
        if self.host:
            return resource in (self.host.cgroup_controllers or ())
        return self.MemoryLimit if resource == "memory" else self.PidsLimit


class Containers(Builder):
    def __init__(self, manifest: Manifest, engine: str) -> None:
        """Raises `SandboxError` with the reason, if the engine does not answer."""
        self.name = self.identity = engine
        self._manifest = manifest
        self._info = _info(engine)
        self._held: set[Path] = set()
        self.caveats = []
        if not self._info.controls("memory"):
            self.caveats.append(f"{engine} has no memory cgroup here: it limits each process, not the total.")
        if not self._info.controls("pids"):
            self.caveats.append(f"{engine} cannot limit the number of processes here.")

    async def holds(self, snapshot: Path) -> bool:
        if snapshot not in self._held and await self._has(_image(snapshot)):
            self._held.add(snapshot)
        return snapshot in self._held

    async def build(self, snapshot: Path) -> None:
        async with self._built(snapshot) as container:
            await self._engine("commit", container, _image(snapshot))

    async def build_files(self, snapshot: Path) -> None:
        async with self._built(snapshot) as container:
            await self._engine("cp", f"{container}:/tool/.", str(snapshot / "tool"))

    async def run(self, snapshot: Path, invocation: Invocation) -> str:
        options = ["--rm", "--interactive", "--pull=never", "--cap-drop=ALL"]
        if not invocation.network:
            # Both engines pass on the user's proxy settings unasked.
            options += ["--network=none", *(f"--env={name}=" for name in PROXY_VARIABLES)]
        options += [f"--env={name}={value}" for name, value in invocation.variables.items()]
        options += [f"--env={name}" for name in invocation.secrets]
        name, limits, script = _new_name(), invocation.limits, self._manifest.entrypoint.run
        command = [self.name, "run", *self._options(name, limits), *options, _image(snapshot), "-c", script]
        try:
            return await run_limited(
                command, limits, invocation.stdin, os.environ | invocation.secrets, snapshot
            )
        except BaseException:  # Killing the client leaves the container running.
            await self._remove(name)
            raise

    @contextlib.asynccontextmanager
    async def _built(self, snapshot: Path) -> AsyncIterator[str]:
        name, build = _new_name(), self._manifest.entrypoint.build
        image = await self._base_image()
        try:
            await self._engine("create", *self._options(name, BUILD), image, "-c", build or "true")
            await self._engine("cp", f"{snapshot / 'tool'}/.", f"{name}:/tool")
            if build:
                await run_limited([self.name, "start", "--attach", name], BUILD, folder=snapshot)
            yield name
        finally:
            await self._remove(name)

    async def _base_image(self) -> str:
        image = self._manifest.image
        if await self._has(image):
            return image
        registry, slash, _ = image.partition("/")
        if not (slash and (registry == "localhost" or "." in registry or ":" in registry)):
            image = f"docker.io/{image}"  # Podman assumes no registry.
        try:
            await self._engine("pull", "--quiet", image)
        except SandboxError as error:
            other = "\nTo do without an image, run: notebound set sandbox_runtime bubblewrap"
            hint = other if self._manifest.language in IMAGES else ""
            raise SandboxError(f"{self.name} could not pull {image}. {error}{hint}") from error
        return image

    def _options(self, name: str, limits: Limits) -> list[str]:
        options = [f"--name={name}", "--workdir=/tool", "--entrypoint=/bin/sh", "--stop-timeout=0"]
        options += ["--security-opt=no-new-privileges", "--log-driver=none"]
        if self._info.controls("memory"):
            options += [f"--memory={limits.memory}", f"--memory-swap={limits.memory}"]
        else:
            options.append(f"--ulimit=data={limits.memory}:{limits.memory}")
        if self._info.controls("pids"):
            options.append(f"--pids-limit={PROCESSES}")
        if self._info.host:  # Podman can end a container even when we have been killed.
            options.append(f"--timeout={math.ceil(limits.seconds) + 5}")
        return options

    async def _has(self, image: str) -> bool:
        with contextlib.suppress(SandboxError):
            return bool(await self._engine("image", "inspect", "--format={{.Id}}", image, limits=_CHORE))
        return False

    async def _remove(self, name: str) -> None:
        with contextlib.suppress(SandboxError):  # It may be gone already.
            await self._engine("rm", "--force", "--volumes", name, limits=_CHORE)

    async def _engine(self, *arguments: str, limits: Limits = BUILD) -> str:
        return await run_limited([self.name, *arguments], limits)


def _info(engine: str) -> _Info:
    if not shutil.which(engine):
        raise SandboxError("it is not installed")
    command = [engine, "info", "--format={{json .}}"]
    try:
        asked = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
        info = msgspec.json.decode(asked.stdout or b"{}", type=_Info)
    except (OSError, subprocess.TimeoutExpired, msgspec.MsgspecError) as error:
        raise SandboxError(f"`{engine} info` failed ({error})") from error
    if not (info.host or info.ServerVersion):
        raise SandboxError(f"it is not running ({asked.stderr.decode(errors='replace').strip()[-300:]})")
    return info


def _image(snapshot: Path) -> str:
    return f"localhost/notebound-tool:{snapshot.name}"


def _new_name() -> str:
    return f"notebound-{os.urandom(8).hex()}"
