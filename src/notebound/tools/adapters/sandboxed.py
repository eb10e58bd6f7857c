"""A folder or git URL with a pocket.json, as a tool whose every call runs in a sandbox."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec

from notebound.base.config.options import Options
from notebound.base.system.threads import in_thread
from notebound.errors import UsageError, command_line
from notebound.outside.sandbox.git import is_git, pin
from notebound.outside.sandbox.limits import SandboxError, users_limits
from notebound.outside.sandbox.runtime import Invocation
from notebound.outside.signin.accounts import Account
from notebound.session.events import Stopped
from notebound.tools.arguments import validator
from notebound.tools.run_context import RunContext, approve
from notebound.tools.tool import Arguments, PauseForInput, Postponed, Tool, ToolFailure

_NETWORK_FAULT = re.compile(
    r"network|connect|resol(ve|ution)|getaddrinfo|urlopen|fetch failed", re.IGNORECASE
)


def is_sandboxed(source: str) -> bool:
    return is_git(source) or Path(source).expanduser().is_dir()


def pinned(source: str) -> str:
    """A source that names the same tool from any folder, and after its branch has moved."""
    return str(pin(source) if is_git(source) else Path(source).expanduser().resolve())


class SandboxedTool:
    """Raises `UsageError` at once for a bad manifest or a missing runtime. It is built at its first call."""

    def __init__(self, source: str, options: Options) -> None:
        from notebound.outside.sandbox.package import Package
        from notebound.outside.sandbox.sandbox import Sandbox

        self._package = Package(source)
        self._manifest = self._package.manifest
        self._name = self._manifest.tool.name
        self._network = self._name in options.tool_network
        if self._network and self._manifest.wasi_command:
            raise UsageError(
                f"{self._name} is WebAssembly, and wasmtime's Python package cannot give it the network. "
                "Leave it out of --tool-network, or run the tool in a container."
            )
        self.account = None
        if auth := self._manifest.auth:  # A sign-in outlasts the tool's commit.
            holder = re.sub(r"#[0-9a-f]{40,}", "#", self._package.source)
            self.account = Account(holder, auth.auth_provider, auth.scopes)
        self._limits = users_limits()
        self._sandbox = Sandbox(self._package)
        self._snapshot = Path()
        self._caveats = " ".join(self._sandbox.runtime.caveats)

    @asynccontextmanager
    async def open_tools(self) -> AsyncIterator[list[Tool]]:
        declared = self._manifest.tool
        schema = {"type": "object", "properties": {}} | declared.input_schema
        try:  # The runtime keeps the time limit, and a build has its own.
            yield [
                Tool(
                    self._name,
                    declared.description,
                    schema,
                    self._run,
                    self._validate,
                    permit=self._permit,
                    timeout=None,
                )
            ]
        finally:
            await self._sandbox.runtime.close()

    def _validate(self, arguments: Arguments) -> Arguments:
        from referencing.exceptions import Unresolvable

        try:
            return validator(self._name, self._manifest.tool.input_schema)(arguments)
        except Unresolvable as missing:
            raise UsageError(
                f"The tool's pocket.json is wrong: a $ref in `tool.inputSchema` names {missing.ref}, "
                "which is not in the schema. Define it there."
            ) from missing

    async def _permit(self, _: Arguments, run_context: RunContext) -> None:
        await self._build(run_context)
        if self.account and self.account.configured and not await self._token(run_context):
            command = f"notebound login {command_line(self._package.source)}"
            raise Postponed(Stopped("login", f"{self._name} needs a sign-in. Run: {command}"))

    async def _token(self, run_context: RunContext) -> str | None:
        """That of its own sign-in, or else the secret that its variable names."""
        assert self.account and self._manifest.auth
        return await in_thread(self.account.token) or run_context.get_secret(self._manifest.auth.variable)

    async def _build(self, run_context: RunContext) -> None:
        """Done before the call counts as started, so that a build cut short is simply done again."""
        self._snapshot = self._sandbox.snapshot()
        if await self._sandbox.is_built(self._snapshot):
            return
        if self._package.remote:
            await approve(run_context, self._proposal(), f"build {self._package.source}")
        run_context.log(f"Building {self._name} with {self._sandbox.runtime.name}.")
        try:
            await self._sandbox.build(self._snapshot)
        except SandboxError as error:
            raise ToolFailure(f"The build of {self._name} failed. {error}") from error

    def _proposal(self) -> str:
        manifest = self._manifest
        lines = [f"Build the tool {self._name} from {self._package.source}"]
        if manifest.image:
            lines.append(f"on {manifest.base_image or manifest.language}")
        if manifest.entrypoint.build:
            lines.append(f"The build has the network, and runs: {manifest.entrypoint.build}")
        if manifest.auth:
            lines.append(f"Its calls are given your {manifest.auth.variable}.")
        return "\n".join(lines)

    async def _run(self, arguments: Arguments, run_context: RunContext) -> str | PauseForInput:
        secrets = {}
        if auth := self._manifest.auth:
            if not (token := await self._token(run_context)):
                scopes = f", with the scopes {', '.join(auth.scopes)}" if auth.scopes else ""
                what = f"{self._name} needs your {auth.auth_provider} token ({auth.variable}){scopes}."
                return PauseForInput({auth.variable: what}, secret=True)
            run_context.resources.session.secrets.hide(token)
            secrets[auth.variable] = token
        if self._caveats:
            run_context.log(self._caveats)
            self._caveats = ""
        variables = {
            name: str(value) for name, value in self._manifest.variables.items() if name not in secrets
        }
        invocation = Invocation(
            msgspec.json.encode(arguments), self._limits, self._network, variables, secrets
        )
        try:
            return (await self._sandbox.runtime.run(self._snapshot, invocation)).rstrip("\r\n")
        except SandboxError as error:
            cut_off = not (self._network or self._manifest.wasi_command) and _NETWORK_FAULT.search(str(error))
            hint = (
                f"\nIt has no network. The user can grant that: --tool-network {self._name}"
                if cut_off
                else ""
            )
            raise ToolFailure(f"{self._name} failed. {error}{hint}") from error
