"""A grid on disk: a folder with its cells' sessions, and one file that says what it is."""

import shutil
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from notebound.apps.batch.rows import Row
from notebound.apps.servers.app.stored import Stored
from notebound.base.config import home
from notebound.base.config.options import Options
from notebound.documents.library.rules import BATCH_SESSIONS
from notebound.errors import StorageError, UsageError
from notebound.session.store import read_state

_ENDING = f".jsonl{BATCH_SESSIONS}"


class Asked(msgspec.Struct):
    questions: list[str] = []
    options: Options = Options()
    only: list[str] = []
    """The documents that were ticked."""
    done: int = 0
    total: int = 0

    def is_like(self, other: "Asked") -> bool:
        return (self.questions, self.options, self.only) == (other.questions, other.options, other.only)


class Saved:
    def __init__(self, name: str) -> None:
        self.name = name
        self.output = home.grids_folder() / f"{name}.jsonl"
        """Release 0.1.0 kept the table here. Now it only names the sessions."""
        self.sessions = home.grids_folder() / f"{name}{_ENDING}"
        self._asked = Stored(self.sessions / ".asked", Asked)
        self._table = Stored(self.sessions / ".table", list[Row])

    @property
    def exists(self) -> bool:
        return self._asked.path.is_file() or self.output.is_file()

    @property
    def changed(self) -> float:
        return (self._asked.path if self._asked.path.is_file() else self.output).stat().st_mtime

    def asked(self) -> Asked:
        if self._asked.path.is_file():
            return self._asked.read()
        rows, options = self.table(), Options()
        with suppress(StorageError, StopIteration):
            options = read_state(next(self.sessions.glob("[!.]*"))).options
        questions = list({row.id: row.question for row in sorted(rows, key=_column)}.values())
        only = sorted({row.file or "" for row in rows}) if options.include else []
        return Asked(
            questions, replace(options, scope=(), include=(), notebook=None), only, len(rows), len(rows)
        )

    def table(self) -> list[Row]:
        if self._asked.path.is_file():
            return self._table.read()
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.Decoder(Row).decode_lines(self.output.read_bytes())
        return []

    def save(self, asked: Asked, table: list[Row]) -> None:
        home.grids_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        self._table.write(table)
        done = sum(row.status != "not_asked" for row in table)
        self._asked.write(replace(asked, done=done, total=len(table)))

    def delete(self) -> None:
        try:
            FileLock(self.sessions / ".lock", timeout=0).acquire().lock.release()
        except Timeout:
            raise UsageError("Another program is filling in this grid. Stop it, then delete it.") from None
        self.output.unlink(missing_ok=True)
        shutil.rmtree(self.sessions)


def folders() -> list[Path]:
    """Also those of the grids that Python made, which are not listed but may lend their cells."""
    return list(home.grids_folder().glob(f"*{_ENDING}"))


def all_saved() -> list[Saved]:
    """The latest first."""
    grids = (Saved(folder.name.removesuffix(_ENDING)) for folder in folders())
    return sorted((grid for grid in grids if grid.exists), key=lambda grid: -grid.changed)


def find(name: str) -> Saved:
    if not (name.isalnum() and (saved := Saved(name)).exists):
        raise UsageError("There is no such grid. It may have been deleted.")
    return saved


def _column(row: Row) -> int:
    return int(row.id) if row.id.isdigit() else 0
