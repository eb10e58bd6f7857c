"""Decides from its name and place whether a file belongs among the documents."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec

from notebound.errors import UsageError

JOURNAL = "journal.jsonl"
GITIGNORE = ".gitignore"
SESSION = "notebound's own files"
SESSION_FILES = frozenset({JOURNAL, "notes.md", "answer.txt", "answer.json", "earlier"})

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
    """Case is ignored, so that `*.pdf` also means `SCAN.PDF`."""
    if not patterns:
        return None
    listed = [patterns] if isinstance(patterns, str) else patterns
    try:
        match = _compile(tuple(pattern.lower().removeprefix("./") for pattern in listed))
    except ValueError as error:
        raise UsageError(f"--{option}: {error}. Write patterns as in .gitignore, such as '*.pdf'.") from error
    return lambda path: match(path.lower())


def gitignore_patterns(path: Path) -> Patterns | None:
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines() if path.is_file() else []
    except OSError:
        return None
    return _compile(tuple(filter(_is_valid, lines))) if lines else None


def is_journal(path: Path) -> bool:
    """Whether the file is the journal of a session, and not some other file of that name."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return msgspec.json.decode(file.readline(1 << 24), type=_JournalLine).event == "start"
    except (OSError, ValueError, msgspec.DecodeError):
        return False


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
