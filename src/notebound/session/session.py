"""An open session: its folder, held by one process, with the journal and the state kept in step."""

import re
import stat
import string
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from notebound.base.config import home
from notebound.base.config.settings import Secrets
from notebound.errors import StorageError
from notebound.gate import Gate
from notebound.session.events import NAMES, AnswerDraft, Event, Notice, Record, TurnResult
from notebound.session.journal import JournalReader, JournalWriter, damaged, now
from notebound.session.masking import masked
from notebound.session.state import State

T = TypeVar("T")
JOURNAL = "journal.jsonl"
NOTES = "notes.md"
LOCK = ".lock"
CHILDREN = ".agents"
TITLE = ".title"
UNSENT = ".unsent"
"""What the user has typed, chosen or queued for the next turns in the app."""
EARLIER = "earlier"
OWN_FILES = (TITLE, UNSENT, NOTES, "answer.txt", "answer.json", ".snapshots", CHILDREN, ".code", JOURNAL)
"""The journal is last: while it is in place, a move that was cut short is taken up again."""
_IN_A_WORD = string.ascii_letters + string.digits + string.punctuation


class SessionBusy(StorageError):
    pass


class ListenerFailed(BaseException):
    """Carries a listener's exception out of the run, past whatever would take it for a tool's."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class Session:
    """Use as a context manager. `fresh` sets aside what the folder holds, without reading it."""

    def __init__(self, folder: Path, gate: Gate, secrets: Secrets, *, fresh: bool = False) -> None:
        self.folder = folder
        self.gate = gate
        self.secrets = secrets
        self.listeners: list[Callable[[Record], None]] = []
        self.state = State()
        self._fresh = fresh
        self._untold: deque[Record] = deque()
        self._writer: JournalWriter | None = None
        self._recording = threading.RLock()
        # Whoever only looks whether a session runs holds its lock for an instant.
        self._lock = FileLock(gate.check_write(folder / LOCK), timeout=0.3, thread_local=False)

    def __enter__(self) -> "Session":
        with self.storing():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            home.protect()
            protect(self.folder)
            try:
                self._lock.acquire()
            except Timeout:
                raise SessionBusy(
                    f"Another run is using the session in {self.folder}. "
                    "Wait for it to end, or choose another --output."
                ) from None
            try:
                self.set_aside() if self._fresh else self._load()
            except BaseException:
                self._lock.release()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._recording:
            self._close_journal()
        self._lock.release()

    def record(self, event: Event, *, durable: bool = False) -> Record:
        """Journal an event, apply it, and tell the listeners. `durable` also waits for the disk."""
        with self._recording:
            if self._writer is None:
                raise StorageError(f"The session in {self.folder} is closed.")
            with self.storing():
                record = self._writer.append(event, self.secrets.known)
                if durable:
                    self._writer.sync()
            self.state.apply(record.data)
            self._tell(record)
        return record

    def warn(self, text: str) -> None:
        """A notice that is also logged where no program listens to the events."""
        self.record(Notice(text))
        if not self.listeners:
            import logging

            logging.getLogger("notebound").warning(self.without_secrets(text))

    def show_draft(self, text: str) -> None:
        """Tell the listeners alone. The last word is held back, since it may be half a secret."""
        draft = AnswerDraft(self.without_secrets(text).rstrip(_IN_A_WORD).rstrip())
        if draft.text:
            with self._recording:
                self._tell(Record(0, now(), NAMES[AnswerDraft], draft))

    def _tell(self, record: Record) -> None:
        """A listener may itself record an event, which the others must hear of after this one."""
        self._untold.append(record)
        if len(self._untold) > 1:
            return
        try:
            while self._untold:
                for listener in tuple(self.listeners):
                    listener(self._untold[0])
                self._untold.popleft()
        except Exception as error:
            raise ListenerFailed(error) from error
        finally:
            self._untold.clear()

    def without_secrets(self, value: T) -> T:
        return masked(value, self.secrets.known)

    def records(self) -> Iterator[Record]:
        return iter(JournalReader(self.folder / JOURNAL))

    def write(self, name: str, content: bytes) -> None:
        with self.storing():
            self.gate.replace(self.folder / name, content, private=True)

    def record_result(self, result: TurnResult) -> None:
        """Writes the answer's files too. One that the user has edited is moved to `earlier/` first."""
        files = _answer_files(result)
        with self.storing():
            if present := [name for name in files if (self.folder / name).is_file()]:
                results = [record.data for record in self.records() if isinstance(record.data, TurnResult)]
                ours = _answer_files(results[-1]) if results else {}
                self._move_to_earlier([n for n in present if (self.folder / n).read_bytes() != ours.get(n)])
        for name, content in files.items():
            self.write(name, content)
        self.record(result)

    def set_aside(self) -> None:
        """Move what an earlier session left to `earlier/`, and begin empty."""
        self._close_journal()
        with self.storing():
            self._move_to_earlier([name for name in OWN_FILES if self._left_over(name)])
            self._load()

    def _move_to_earlier(self, names: list[str]) -> None:
        if not names:
            return
        places = (self.folder / EARLIER / str(number) for number in count(1))
        free = (p for p in places if not any((p / name).exists() for name in (*names, JOURNAL)))
        place = self.gate.check_write(next(free))
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in names:
            self.gate.check_write(self.folder / name)
            (self.folder / name).replace(place / name)

    def _left_over(self, name: str) -> bool:
        """With no journal, notes that have no ids are the user's own, written for the run that begins."""
        path = self.folder / name
        if not path.exists() or not (path.is_dir() or path.stat().st_size):
            return False
        return name != NOTES or self._left_over(JOURNAL) or bool(re.search(rb"\[n\d+\]", path.read_bytes()))

    @contextmanager
    def storing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"Cannot write the session in {self.folder}: {error.strerror or error}. "
                "Free some space or make the folder writable, then run the same command again."
            ) from error

    def _load(self) -> None:
        reader = JournalReader(self.gate.check_write(self.folder / JOURNAL))
        self.state = replay(reader)
        for name in self.state.secrets_used:
            self.secrets.get(name)  # Getting a secret masks it.
        self._writer = JournalWriter(reader)

    def _close_journal(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None


def _answer_files(result: TurnResult) -> dict[str, bytes]:
    as_json = msgspec.json.format(msgspec.json.encode(result))
    return {"answer.txt": f"{result.text}\n".encode(), "answer.json": as_json + b"\n"}


def protect(folder: Path) -> None:
    """Closes a session to other accounts. A folder that has another use stays open, but not our files."""
    ours = {*OWN_FILES, EARLIER, LOCK}
    with suppress(OSError):
        paths = list(folder.iterdir())
        for path in paths:
            if path.name in ours and not path.is_symlink():
                home.make_private(path)
        if all(path.name in ours for path in paths) and not folder.stat().st_mode & stat.S_ISVTX:
            home.make_private(folder)


def replay(reader: JournalReader) -> State:
    """The state that a journal leads to. It takes no lock, so it works on a running session."""
    state = State()
    for record in reader:
        apply_record(state, record, reader)
    return state


def apply_record(state: State, record: Record, reader: JournalReader) -> None:
    try:
        state.apply(record.data)
    except (KeyError, ValueError) as error:
        raise damaged(reader.path, record.seq, f"it refers to {error}, which is unknown") from error
