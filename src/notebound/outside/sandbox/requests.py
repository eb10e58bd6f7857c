"""Hyperpocket's objects that ask for a tool. Each stands for the source that `--tool` would take."""

from dataclasses import dataclass
from pathlib import Path

from notebound.errors import UsageError
from notebound.outside.sandbox.package import Package


@dataclass(frozen=True)
class ContainerGitToolReference:
    repository_url: str
    git_ref: str = "HEAD"


@dataclass(frozen=True)
class ContainerToolRequest:
    tool_ref: ContainerGitToolReference | str | Path
    rel_path: str = ""

    def __fspath__(self) -> str:
        if isinstance(git := self.tool_ref, ContainerGitToolReference):
            return f"git+{git.repository_url}#{git.git_ref}:{self.rel_path}"
        return str(Path(git, self.rel_path))


class WasmToolRequest(ContainerToolRequest):
    def __fspath__(self) -> str:
        package = Package(super().__fspath__())
        if not package.manifest.wasi_command:
            raise UsageError(
                f"{package.source} is not WebAssembly: its `entrypoint.run` must name a .wasm file."
            )
        return package.source
