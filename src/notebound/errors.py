"""The errors that users see. Each message names the cause and the next step."""

import errno
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


class NoteboundError(Exception):
    """Something went wrong that the user can act on."""


class UsageError(NoteboundError, ValueError):
    """An argument, option or setting is wrong. Nothing was run."""


class StorageError(NoteboundError):
    """The session could not be read or written. It ends the run, where a tool's error would not."""


class ToolFailure(NoteboundError):
    """Raise it in a tool to give the model this message as the result."""


class Unreadable(NoteboundError):
    """A file cannot be read. The message is the reason, such as "password-protected"."""


class Outdated(NoteboundError):
    """A cache no longer fitted its documents. The same work again will mend it."""


class AccountError(NoteboundError):
    """A service refused the key, or the account is empty. Every other question would meet the same."""


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cannot_write(path: Path, error: OSError, advice: str) -> StorageError:
    """`advice` is the next step for any cause but a full disk."""
    step = "Free some space there, then run the same command again." if is_disk_full(error) else advice
    return StorageError(f"Cannot write {path}: {error.strerror or error}. {step}")


def missing_extra(feature: str, extra: str) -> UsageError:
    """notebound is not on PyPI, so the command names its folder or the extra's packages, never its name."""
    from importlib.metadata import requires

    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file():
        wanted = ["-e", f"{checkout}[{extra}]"]
    else:
        listed = (line.partition(";") for line in requires("notebound") or [])
        wanted = [name.strip() for name, _, marker in listed if f"'{extra}'" in marker.replace('"', "'")]
    return UsageError(f"{feature} needs the extra `{extra}`. Run this: {install_command(*wanted)}")


def install_command(*wanted: str) -> str:
    """For this Python, which the `pip` on the PATH may not belong to. uv's environments have no pip."""
    if find_spec("pip"):
        return command_line(sys.executable, "-m", "pip", "install", *wanted)
    return command_line("uv", "pip", "install", "--python", sys.executable, *wanted)


def command_line(*words: str) -> str:
    """A command for the user to paste, quoted for this system's shell."""
    return " ".join(map(_quoted_for_windows if sys.platform == "win32" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """A quote is doubled, as cmd.exe and PowerShell both take it, and so are the backslashes before one."""
    if re.fullmatch(r"[\w:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'
