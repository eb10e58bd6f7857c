"""Running one of the system's programs, with a clean environment and, where it works, under bubblewrap."""

import functools
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from notebound.base.system.process import Ended, run_process
from notebound.base.system.threads import in_thread
from notebound.errors import ToolFailure

_MOST_BYTES = 2_000_000
CONFINED = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session")
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")


def read_only(*paths: str) -> list[str]:
    return [word for path in dict.fromkeys(paths) for word in ("--ro-bind-try", path, path)]


async def run_program(
    argv: Sequence[str], folder: Path, reads: Sequence[Path] | None, variables: Mapping[str, str] = {}
) -> Ended:
    """Confined, it has no network, writes nothing and sees only `reads`. With None it is not confined."""
    program = _find(argv[0])
    if program is None:
        raise ToolFailure(f"{argv[0]} is not installed on this machine.")
    command = [program, *argv[1:]]
    if reads is not None and (bubblewrap := await in_thread(lambda: _bubblewrap(program, _find("bwrap")))):
        command = [*bubblewrap, *read_only(*map(str, reads)), "--chdir", str(folder), "--", *command]
    # Windows starts no program without SYSTEMROOT.
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TZ") if name in os.environ}
    return await run_process(command, _MOST_BYTES, b"", {"LC_ALL": "C.UTF-8", **kept, **variables}, folder)


def _find(name: str) -> str | None:
    """Never by a relative entry of PATH, which could lead to a program among the documents."""
    folders = filter(os.path.isabs, os.get_exec_path())
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found if found and Path(found).is_absolute() else None


@functools.cache
def _bubblewrap(program: str, bwrap: str | None) -> tuple[str, ...]:
    """What to put before the program. Nothing where the kernel forbids it or the program cannot start."""
    if bwrap is None:
        return ()
    outside = [] if program.startswith(("/usr/", "/bin/")) else [program]
    confined = (bwrap, *CONFINED, "--dev", "/dev", *read_only(*SYSTEM, "/etc/localtime", *outside))
    trial = subprocess.run(
        [*confined, program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, env={}
    )
    return confined if trial.returncode == 0 else ()
