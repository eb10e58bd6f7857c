"""journal.jsonl: one record a line, only ever appended to."""

import os
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from notebound.errors import StorageError
from notebound.gate.paths import Gate, append_whole, open_to_append
from notebound.session.events import FORMAT, NAMES, Event, Record, Start
from notebound.session.masking import masked


class _Line(msgspec.Struct):
    seq: int
    time: str
    event: str
    data: msgspec.Raw


class _Version(msgspec.Struct):
    format: int


_LINE = msgspec.json.Decoder(_Line)
_EVENTS: dict[str, msgspec.json.Decoder[Any]] = {}


class JournalReader:
    """Iterating gives the records written since the last time, so it can follow a live session.

    A last line with no newline is still being written, or was cut by a kill, and is left out.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seq = 0
        self.offset = 0
        self.format = FORMAT

    def __iter__(self) -> Iterator[Record]:
        if not self.path.is_file():
            return
        with self.path.open("rb", buffering=1 << 16) as file:
            file.seek(self.offset)
            for line in file:
                if not line.endswith(b"\n"):
                    return
                record = self._decode(line)
                self.seq += 1
                self.offset += len(line)
                yield record

    def _decode(self, line: bytes) -> Record:
        try:
            raw = _LINE.decode(line)
            if self.seq == 0:
                self._check_format(raw)
            if raw.seq != self.seq + 1:
                raise ValueError(f"it is numbered {raw.seq}")
            return Record(raw.seq, raw.time, raw.event, _decoder(raw.event).decode(raw.data))
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise damaged(self.path, self.seq + 1, str(error)) from error

    def _check_format(self, first: _Line) -> None:
        if first.event != NAMES[Start]:
            raise ValueError("a journal begins with a start event")
        self.format = version = msgspec.json.decode(first.data, type=_Version).format
        if version > FORMAT:
            raise StorageError(
                f"{self.path} is in format {version}, newer than the {FORMAT} that this notebound reads. "
                "Upgrade notebound to open it."
            )


class JournalWriter:
    """Continues a journal that `reader` has read to its end."""

    def __init__(self, reader: JournalReader) -> None:
        self._seq, self._path, self._format = reader.seq, reader.path, reader.format
        self._file = open_to_append(reader.path)
        self._file.truncate(reader.offset)

    def append(self, event: Event, secrets: Collection[str]) -> Record:
        if self._format < FORMAT:
            self._raise_format()
        event = masked(event, secrets)
        record = Record(self._seq + 1, now(), NAMES[type(event)], event)
        append_whole(self._file.fileno(), msgspec.json.encode(record) + b"\n")
        self._seq += 1
        return record

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _raise_format(self) -> None:
        """The one change to a written line. An older release reads the format there, and so refuses."""
        self.close()
        raised = re.sub(rb'("format":\s*)\d+', rb"\g<1>%d" % FORMAT, self._path.read_bytes(), count=1)
        try:
            Gate(write=[self._path]).replace(self._path, raised, private=True)
        finally:
            self._file = open_to_append(self._path)
        self._format = FORMAT


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def damaged(path: Path, line: int, why: str) -> StorageError:
    return StorageError(
        f"{path} is damaged at line {line}: {why}. "
        "Delete that line and all after it to resume from there, or start again with --fresh."
    )


def _decoder(name: str) -> msgspec.json.Decoder[Any]:
    if name not in _EVENTS:
        kind = next((kind for kind, known in NAMES.items() if known == name), None)
        if kind is None:
            raise ValueError(f"no event is called {name!r}")
        _EVENTS[name] = msgspec.json.Decoder(kind)
    return _EVENTS[name]
