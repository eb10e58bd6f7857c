"""One tool in its sandbox: the choice of a runtime, and the snapshot that it builds once."""

import hashlib
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from filelock import AsyncFileLock

from notebound.base.config import home
from notebound.base.config.settings import Settings
from notebound.errors import UsageError
from notebound.outside.sandbox.bubblewrap import Bubblewrap
from notebound.outside.sandbox.containers import Containers
from notebound.outside.sandbox.limits import SandboxError
from notebound.outside.sandbox.manifest import Manifest
from notebound.outside.sandbox.package import Package
from notebound.outside.sandbox.runtime import Builder, Runtime
from notebound.outside.sandbox.wasi import Wasi

_BUILDERS: dict[str, Callable[[Manifest], Builder]] = {
    "podman": partial(Containers, engine="podman"),
    "docker": partial(Containers, engine="docker"),
    "bubblewrap": Bubblewrap,
}


class Sandbox:
    """Raises `UsageError` where no runtime can confine the tool. It is never run unconfined."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self.runtime = _choose_runtime(package.manifest)

    def snapshot(self) -> Path:
        """The place of the snapshot for the tool's files as they are now."""
        # The user approves a remote tool by its source, so the same files from another are built anew.
        source = self._package.source if self._package.remote else ""
        key = hashlib.sha256(f"{self.runtime.identity} {self._package.digest()}{source}".encode()).hexdigest()
        return home.cache_folder() / "sandbox" / "snapshots" / key[:32]

    async def is_built(self, snapshot: Path) -> bool:
        return (snapshot / "built").exists() and await self.runtime.holds(snapshot)

    async def build(self, snapshot: Path) -> None:
        snapshot.parent.mkdir(parents=True, exist_ok=True)
        async with AsyncFileLock(snapshot.with_suffix(".lock"), run_in_executor=False):
            if await self.is_built(snapshot):  # Another run built it while we waited.
                return
            _remove(snapshot)
            snapshot.mkdir(mode=0o700)
            try:
                self._package.copy_to(snapshot / "tool")
                await self.runtime.build(snapshot)
            except BaseException:
                _remove(snapshot)
                raise
            (snapshot / "built").touch()


def _choose_runtime(manifest: Manifest) -> Runtime:
    if not manifest.wasi_command:
        return _choose_builder(manifest)
    return Wasi(manifest, _choose_builder(manifest) if manifest.entrypoint.build else None)


def _choose_builder(manifest: Manifest) -> Builder:
    wanted = Settings().get("sandbox_runtime", str, "")
    if wanted and wanted not in _BUILDERS:
        raise UsageError(
            f'The setting "sandbox_runtime" is {wanted!r}. Make it one of: {", ".join(_BUILDERS)}.'
        )
    reasons = []
    for name in [wanted] if wanted else _BUILDERS:
        try:
            return _BUILDERS[name](manifest)
        except SandboxError as reason:
            reasons.append(f"  {name}: {reason}")
    remedy = "Install Podman or Docker or, for a Python or Node tool on Linux, bubblewrap."
    remedy = 'Put that right, or change the setting "sandbox_runtime".' if wanted else remedy
    raise UsageError("\n".join([f"No sandbox can run the tool {manifest.tool.name}.", *reasons, remedy]))


def _remove(snapshot: Path) -> None:
    shutil.rmtree(snapshot, ignore_errors=True)
    if snapshot.exists():  # A build may leave folders that we cannot empty. They must not block the next.
        snapshot.rename(snapshot.with_suffix(f".{snapshot.stat().st_ino}.failed"))
