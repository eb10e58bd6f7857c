"""Decides from its name and place whether a file belongs among the documents."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from notebound.errors import UsageError

BATCH_SESSIONS = ".sessions"
"""What follows a table's name in the name of its sessions' folder."""

_HEAD_BYTES = 1_000_000
_NEVER_DOCUMENTS = {
    "node_modules": "installed packages",
    "__pycache__": "compiled Python",
    "__MACOSX": "a system file",
    "$RECYCLE.BIN": "a system file",
    "System Volume Information": "a system file",
    "Thumbs.db": "a system file",
    "desktop.ini": "a system file",
}

Patterns = Callable[[str], bool | None]
"""Given a relative path (a folder's ends in "/"): True if listed, False if exempted with "!", else None."""


def reason_by_name(name: str) -> str | None:
    if name[0] == ".":
        return "hidden"
    if name.startswith("~$"):
        return "an Office lock file"
    return _NEVER_DOCUMENTS.get(name)


def option_patterns(option: str, patterns: Sequence[str]) -> Patterns | None:
    """Case is ignored, so that `*.pdf` also means `SCAN.PDF`, and so is the way that an accent is stored."""
    if not patterns:
        return None
    listed = [patterns] if isinstance(patterns, str) else patterns
    try:
        match = _compile(tuple(_with_slashes(_plain(pattern)).removeprefix("./") for pattern in listed))
    except ValueError as error:
        raise UsageError(f"--{option}: {error}. Write patterns as in .gitignore, such as '*.pdf'.") from error
    return lambda path: match(_plain(path))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


def _with_slashes(pattern: str) -> str:
    r"""A backslash is Windows's separator, as in `2024\*.pdf`, unless it escapes a sign, as in `/a\*b`."""
    signs = {*"[]!# ", *("*?\\" if "/" in pattern else "")}
    return re.sub(r"\\(.?)", lambda found: found[0] if found[1] in signs else f"/{found[1]}", pattern)


def gitignore_patterns(folder: str) -> Patterns | None:
    text = _head(folder, ".gitignore").decode("utf-8-sig", errors="replace")
    if not text:
        return None
    match = _compile(tuple(filter(_is_valid, unicodedata.normalize("NFC", text).splitlines())))
    return lambda path: match(unicodedata.normalize("NFC", path))


def is_session(folder: str) -> bool:
    """Goes by the journal's first line, since other programs keep files of that name too."""
    line = _head(folder, "journal.jsonl").partition(b"\n")[0]
    try:
        return bool(line) and msgspec.json.decode(line, type=_JournalLine).event == "start"
    except (msgspec.DecodeError, ValueError, RecursionError):
        return False


def is_from_a_batch(path: str) -> bool:
    """A batch's table, or the folder of sessions beside it. Its answers would come back as evidence."""
    table = path.removesuffix(BATCH_SESSIONS)
    return table.lower().endswith((".csv", ".jsonl", ".xlsx")) and Path(table + BATCH_SESSIONS).is_dir()


def is_virtual_environment(folder: str) -> bool:
    return bool(_head(folder, "pyvenv.cfg"))


def _head(folder: str, name: str) -> bytes:
    """The start of an ordinary file, or nothing. Opening a pipe of that name would hang."""
    path = folder + os.sep + name
    if not os.access(path, os.R_OK) or not Path(path).is_file():
        return b""
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(_HEAD_BYTES)
    return b""


class _JournalLine(msgspec.Struct):
    seq: int
    time: msgspec.Raw
    event: str
    data: msgspec.Raw


@lru_cache(maxsize=1024)
def _is_valid(line: str) -> bool:
    """Git passes over a line that is no pattern."""
    try:
        _compile.__wrapped__((line,))
    except ValueError:
        return False
    return True


@lru_cache(maxsize=256)
def _compile(lines: tuple[str, ...]) -> Patterns:
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except re.error as error:
        raise ValueError(str(error)) from error
    return lambda path: spec.check_file(path).include
