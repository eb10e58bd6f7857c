"""Listing saved sessions, looking into them and deleting them. Nothing here calls a model."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import Timeout
from msgspec import Struct
from msgspec.structs import replace

from notebound.apps.conversation import recent
from notebound.base.config import home
from notebound.documents.library import cache
from notebound.errors import StorageError, UsageError
from notebound.gate import Gate
from notebound.notes.file import NotesFile
from notebound.notes.notebook.earlier import forget_session
from notebound.session import events as e
from notebound.session.attachments import MENTION
from notebound.session.follow import is_running, lock_of
from notebound.session.journal import JournalReader
from notebound.session.session import EARLIER, JOURNAL, NOTES, OWN_FILES, TITLE
from notebound.session.store import find_session, session_name

_RECALLED = 20


class Summary(Struct, frozen=True):
    id: str
    status: str
    """An answer's status, or else "running", "interrupted" or "damaged"."""
    updated: datetime
    turns: int
    question: str
    """The first."""
    sure: bool
    """Of the last answer."""


def known_sessions() -> list[Path]:
    """Those that the user messaged or resumed, the latest first, then the rest of the data folder."""
    root = home.sessions_folder().resolve()
    used = recent.used_sessions()
    stored = [entry.path for entry in os.scandir(root)] if root.is_dir() else []
    written = {folder: when for folder in {*used, *stored} if (when := _written(folder))}
    latest = sorted(written, key=written.__getitem__, reverse=True)
    return [Path(folder) for folder in dict.fromkeys([*used, *latest]) if folder in written]


def _written(folder: str) -> int | None:
    """A run that could not write its first record, as on a full disk, leaves nothing to open."""
    with suppress(OSError):
        journal = os.stat(f"{folder}/{JOURNAL}")  # noqa: PTH116 - no Path for each of thousands
        return journal.st_mtime_ns if journal.st_size else None
    return None


def chosen_session(name: str | None) -> Path:
    """The session with this id or folder, or with none the latest."""
    if name is not None:
        return find_session(name)
    if not (sessions := known_sessions()):
        raise UsageError('There is no session yet. Start one with: notebound run "QUESTION" --folder DIR')
    return sessions[0]


def listed_session(name: str) -> Path:
    """Like `chosen_session`, for a front end that may not name just any folder."""
    folder = find_session(name)
    is_ours = session_name(folder) == folder.name or str(folder) in recent.used_sessions()
    if not (is_ours and _written(str(folder))):
        raise UsageError(f"There is no session {name!r}. `notebound sessions` lists them.")
    return folder


def title(folder: Path) -> str:
    """Empty unless the user has given one."""
    path = folder / TITLE
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def rename(folder: Path, new_title: str) -> None:
    Gate(write=[folder]).replace(folder / TITLE, " ".join(new_title.split()).encode(), private=True)


def summarise(folder: Path) -> Summary:
    summary, _ = recorded(folder)
    return replace(summary, status="running", sure=False) if is_running(folder) else summary


def recorded(folder: Path) -> tuple[Summary, list[str]]:
    """What the journal alone tells, and all that was asked and answered in it."""
    said, turns, status, sure = [], 0, "interrupted", False
    try:
        for record in JournalReader(folder / JOURNAL):
            status = "waiting" if isinstance(event := record.data, e.Asked) else "interrupted"
            if isinstance(event, e.TurnResult):
                status, sure = event.status, event.sure
                said.append(event.text)
            elif isinstance(event, e.Start | e.TurnStart):
                turns += 1
                said.append(event.question)
    except (StorageError, OSError):
        status = "damaged"
    updated = datetime.fromtimestamp(int((folder / JOURNAL).stat().st_mtime)).astimezone()
    sure = sure and status == "answered"
    return Summary(session_name(folder), status, updated, turns, "".join(said[:1]), sure), said


def read_notes(folder: Path) -> str:
    return NotesFile(folder / NOTES, Gate(write=[folder])).read().replace("\r\n", "\n")


def typed_lately() -> Iterator[str]:
    """What the user said in the last sessions, the latest first. It is kept nowhere else."""
    for folder in recent.used_sessions()[:_RECALLED]:
        said = (
            event.text if isinstance(event, e.UserMessage) else event.question
            for event in _said(Path(folder))
        )
        yield from reversed([text.partition(MENTION)[0] for text in said])


def delete(folder: Path) -> list[str]:
    """Removes the session's own files, and its folder if that leaves it empty. Names all that is kept."""
    try:
        _require_ours(folder)
        with (lock := lock_of(folder, seconds=0.3)):
            kept = _delete_files(folder)
    except Timeout:
        raise StorageError(f"The session in {folder} is running. Stop it, then delete it.") from None
    except OSError as error:
        raise StorageError(f"Cannot delete the session in {folder}: {error.strerror or error}.") from error
    recent.forget(folder)
    forget_session(folder)
    with suppress(OSError):
        Path(lock.lock_file).unlink(missing_ok=True)
        folder.rmdir()
    return kept


def _delete_files(folder: Path) -> list[str]:
    said = _said(folder)
    kept = _delete_earlier(folder, _questions(said))
    if _holds_the_users_lines(folder):
        kept.append(f"{folder / NOTES}, which holds lines of yours")
    for path in (folder / name for name in OWN_FILES if name != NOTES or not _holds_the_users_lines(folder)):
        if path.is_dir() and not path.is_symlink():
            if any(path.rglob("papers")):  # They were searched, so they have an index.
                cache.clear(path)
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    dropped = home.dropped_folder().resolve()
    folders = [path for event in said if isinstance(event, e.Start) for path in event.options.documents]
    joined = [Path(path).parent for event in said for path in event.files.values()]
    if str(dropped) in folders or dropped in joined:
        kept.append(f"{dropped}, the files that you dropped on the app")
    return kept


def _delete_earlier(folder: Path, questions: set[str]) -> list[str]:
    """In a folder that the user named, only earlier runs of the same questions count as this session."""
    kept = []
    for earlier in sorted(journal.parent for journal in folder.glob(f"{EARLIER}/*/{JOURNAL}")):
        asked = _questions(_said(earlier))
        if (
            earlier.resolve() == earlier
            and asked
            and (asked <= questions or session_name(folder) == folder.name)
        ):
            kept += delete(earlier)
        else:
            kept.append(f"{earlier}, an earlier session on another question")
    with suppress(OSError):
        (folder / EARLIER).rmdir()
    if (folder / EARLIER).is_dir() and not kept:
        kept.append(f"{folder / EARLIER}, which holds files from before the session")
    return kept


def _said(folder: Path) -> list[e.Start | e.TurnStart | e.UserMessage]:
    """As far as the journal can be read."""
    said = []
    with suppress(StorageError, OSError):
        for record in JournalReader(folder / JOURNAL):
            if isinstance(record.data, e.Start | e.TurnStart | e.UserMessage):
                said.append(record.data)
    return said


def _questions(said: list[e.Start | e.TurnStart | e.UserMessage]) -> set[str]:
    return {event.question for event in said if not isinstance(event, e.UserMessage)}


def _holds_the_users_lines(folder: Path) -> bool:
    """In a folder that the user named, notes.md may be older than the session."""
    if folder.is_relative_to(home.sessions_folder().resolve()) or (folder / NOTES).is_symlink():
        return False
    lines = NotesFile(folder / NOTES, Gate(write=[folder])).read().splitlines()
    return any(line.strip() and not re.search(r"\[n\d+\]\s*$", line) for line in lines)


def _require_ours(folder: Path) -> None:
    """Another program may have a journal.jsonl too, and a notes.md beside it."""
    if session_name(folder) == folder.name:
        return
    with suppress(StorageError):
        if next(iter(JournalReader(folder / JOURNAL)), None):
            return
    raise StorageError(f"{folder / JOURNAL} does not begin like a notebound journal, so nothing was deleted.")
