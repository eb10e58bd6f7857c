"""Python and Node tools under bubblewrap, on this machine's own interpreters.

A tool sees the system's programs and libraries, read-only. Killing bwrap ends its process namespace, and
with it all that the tool started.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from notebound.base.system.programs import CONFINED, SYSTEM, read_only
from notebound.outside.sandbox.limits import BUILD, PROCESSES, Limits, SandboxError
from notebound.outside.sandbox.manifest import IMAGES, Manifest
from notebound.outside.sandbox.process import run_limited
from notebound.outside.sandbox.runtime import PROXY_VARIABLES, Builder, Invocation

_PRLIMIT = "/usr/bin/prlimit"
_ONE_PROGRAM = re.compile(r"(python3?|node) [\w ./=-]+")
"""The shell can become such a command, which saves a process at each call."""
_NETWORK = (
    "/etc/resolv.conf",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/ssl/certs",
    "/etc/ssl/cert.pem",
    "/etc/ca-certificates",
    "/etc/pki/tls/certs",
    "/etc/pki/ca-trust",
)
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT", "NODE_EXTRA_CA_CERTS")


class Bubblewrap(Builder):
    name = "bubblewrap"

    def __init__(self, manifest: Manifest) -> None:
        """Raises `SandboxError` with the reason, if it cannot run this tool here."""
        bwrap = shutil.which("bwrap")
        if not bwrap:
            raise SandboxError("it is not installed")
        if manifest.language not in IMAGES:
            raise SandboxError("it runs Python and Node tools only")
        program = shutil.which("node") if manifest.language == "node" else sys.executable
        if not program:
            raise SandboxError("this tool needs node, which is not installed")
        self._manifest = manifest
        self._program = Path(program).resolve()
        self._bwrap = [bwrap, *CONFINED, "--unshare-user", *read_only(*SYSTEM)]
        self._probe()
        self.identity = f"{self.name} {self._program} {self._program.stat().st_mtime_ns}"
        self.caveats = ["bubblewrap limits the private memory of each process, not the total."]
        if not self._sized:
            self.caveats.append("Before version 0.7, it limits the size of each file, not the total.")
        if os.getuid() == 0:
            self.caveats.append("Run by root, it cannot limit the number of processes.")
        if manifest.base_image:
            self.caveats.append(f"It uses this machine's {manifest.language}, not {manifest.base_image}.")

    async def build(self, snapshot: Path) -> None:
        await self.build_files(snapshot)
        # Packages are mounted, not copied, at each call. A link here could lead anywhere on this machine.
        packages = snapshot / "tool" / "node_modules"
        if packages.is_dir() and not packages.is_symlink():
            packages.rename(snapshot / "node_modules")

    async def build_files(self, snapshot: Path) -> None:
        (snapshot / "env").mkdir()
        mounts = ["--bind", str(snapshot / "tool"), "/tool", "--bind", str(snapshot / "env"), "/env"]
        build = self._manifest.entrypoint.build
        invocation = Invocation(b"", BUILD, network=bool(build))
        if self._manifest.language == "python":
            venv = [str(self._program), "-Im", "venv", "/env", *([] if build else ["--without-pip"])]
            await self._run(mounts, venv, invocation)
        if build:
            await self._run(mounts, ["sh", "-c", build], invocation)

    async def run(self, snapshot: Path, invocation: Invocation) -> str:
        mounts = ["--ro-bind", str(snapshot / "tool"), "/snapshot"]
        mounts += ["--ro-bind", str(snapshot / "env"), "/env"]
        mounts += self._scratch("/tool", invocation.limits)
        mounts += ["--ro-bind-try", str(snapshot / "node_modules"), "/tool/node_modules"]
        run = self._manifest.entrypoint.run
        script = f"cp -PR /snapshot/. /tool || exit\n{'exec ' if _ONE_PROGRAM.fullmatch(run) else ''}{run}"
        return await self._run(mounts, ["sh", "-c", script], invocation)

    async def _run(self, mounts: list[str], command: list[str], invocation: Invocation) -> str:
        limits = invocation.limits
        environment = {
            "PATH": f"/env/bin:{self._program.parent}:/usr/local/bin:/usr/bin:/bin",
            "HOME": "/tmp",
            "USER": "tool",  # There is no /etc/passwd for `getpass.getuser` to fall back on.
            "LANG": "C.UTF-8",
            **invocation.secrets,
        }
        options = ["--proc", "/proc", "--dev", "/dev"]
        options += [*self._scratch("/tmp", limits), *self._scratch("/dev/shm", limits)]
        options += self._interpreter_mounts()  # After /tmp, which would hide an interpreter that lies in it.
        if invocation.network:
            names = (*PROXY_VARIABLES, *_CERTIFICATE_VARIABLES)
            environment |= {name: os.environ[name] for name in names if os.environ.get(name)}
            certificates = [environment[name] for name in _CERTIFICATE_VARIABLES if name in environment]
            options += ["--share-net", *read_only(*_NETWORK, *certificates)]
        options += [*mounts, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tool"]
        # Node reserves more address space than any limit would allow, so it is data that is limited.
        limited = [_PRLIMIT, f"--data={limits.memory}", f"--nproc={PROCESSES}", "--core=0"]
        limited += [] if self._sized else [f"--fsize={limits.memory}"]
        # The tool's own variables are set last: LD_PRELOAD, for one, must not reach bwrap or prlimit.
        if variables := [f"{name}={value}" for name, value in invocation.variables.items()]:
            command = ["/usr/bin/env", *variables, *command]
        whole = [*self._bwrap, *options, "--", *limited, *command]
        return await run_limited(whole, limits, invocation.stdin, environment)

    def _interpreter_mounts(self) -> list[str]:
        """Of an interpreter outside /usr, only its own folders: its prefix may be the user's home."""
        prefix = self._program.parent.parent
        own = [] if prefix.is_relative_to("/usr") else [self._program]
        if own and self._program.parent.name == "bin":
            own = [prefix / name for name in ("bin", "lib", "lib64", "include")]
        return read_only(*map(str, own))

    def _probe(self) -> None:
        # With user namespaces of its own, a tool could mount a tmpfs of any size. The option is new in 0.8.
        for options, sized in ((["--disable-userns"], True), ([], True), ([], False)):
            self._sized = sized
            trial = [*self._bwrap, *options, *self._scratch("/tmp", Limits()), "--", _PRLIMIT, "--version"]
            tried = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, env={})
            if tried.returncode == 0:
                self._bwrap += options
                return
        raise SandboxError(f"it does not work here ({tried.stderr.decode(errors='replace').strip()})")

    def _scratch(self, path: str, limits: Limits) -> list[str]:
        """A tmpfs is memory too, so it has a size. That option is new in 0.7."""
        return [*(["--size", str(limits.memory)] if self._sized else []), "--tmpfs", path]
