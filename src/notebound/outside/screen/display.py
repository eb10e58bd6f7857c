"""A screen is given by the environment that its programs have."""

import os
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from notebound.base.config.settings import SECRET_ENDINGS
from notebound.errors import NoteboundError, UsageError, missing_extra

Environment = dict[str, str]
_SIZE = "1280x800x24"
_OF_THE_USERS_SCREEN = ("AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "WAYLAND_DISPLAY")


def require(workspace: str, apps: Sequence[str]) -> None:
    """Says in one line what this workspace lacks."""
    if sys.platform != "linux":
        raise UsageError(f"The workspace {workspace} needs Linux with X11.")
    if workspace != "desktop" and not apps:
        raise UsageError(f"The workspace {workspace} needs its programs. Name each with --app.")
    if workspace == "desktop" and apps:
        raise UsageError("The workspace desktop has every program. For only some, use --workspace apps.")
    if not all(map(shutil.which, ["xdotool", *(["Xvfb", "dbus-daemon"] if workspace == "display" else [])])):
        raise UsageError(f"The workspace {workspace} needs: apt install xdotool xvfb dbus at-spi2-core")
    if find_spec("jeepney") is None:
        raise missing_extra(f"The workspace {workspace}", "screen")
    if workspace == "display":
        for app in apps:
            _command(app)
    elif os.environ.get("WAYLAND_DISPLAY") or not all(
        map(os.environ.get, ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS"))
    ):
        raise UsageError(f"The workspace {workspace} needs an X11 session. Here, use --workspace display.")


@contextmanager
def private_screen(apps: Sequence[str]) -> Iterator[Environment]:
    """Xvfb with a message bus of its own, and these programs on it. All end with the context."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        left_out = (*SECRET_ENDINGS, *_OF_THE_USERS_SCREEN)
        environment = {name: value for name, value in os.environ.items() if not name.endswith(left_out)}
        environment |= {"XDG_RUNTIME_DIR": folder, "XAUTHORITY": _authority(Path(folder))}
        environment["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] = "1"

        def server(*command: str) -> str:
            """The line that it prints once it is ready."""
            process = stack.enter_context(_started(command, environment, subprocess.PIPE))
            if not (process.stdout and (line := process.stdout.readline().strip())):
                raise NoteboundError(f"{command[0]} did not start. Run it alone to see why.")
            return line

        private = ("-auth", environment["XAUTHORITY"], "-nolisten", "tcp", "-noreset")
        environment["DISPLAY"] = ":" + server("Xvfb", "-displayfd", "1", "-screen", "0", _SIZE, *private)
        environment["DBUS_SESSION_BUS_ADDRESS"] = server("dbus-daemon", "--session", "--print-address")
        for app in apps:
            stack.enter_context(_started(_command(app), environment, subprocess.DEVNULL))
        yield environment


def _command(app: str) -> list[str]:
    try:
        words = shlex.split(app)
    except ValueError as error:
        raise UsageError(f"--app {app} is not a command: {error}.") from error
    if not (words and shutil.which(words[0])):
        raise UsageError(f"--app {app} names no program on the PATH. Install it, or correct the name.")
    return words


def _authority(folder: Path) -> str:
    """An Xauthority file with one cookie for any display, so that other users cannot connect."""
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", os.urandom(16))
    entry = b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields)
    (file := folder / "authority").write_bytes(entry)
    return str(file)


@contextmanager
def _started(
    command: Sequence[str], environment: Environment, stdout: int
) -> Iterator[subprocess.Popen[str]]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=environment, stdin=quiet, stdout=stdout, stderr=quiet, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(3)
            process.kill()
