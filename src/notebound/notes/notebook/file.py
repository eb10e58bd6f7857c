"""The notebook on disk. The person's editor and other runs may write it at the same moment."""

import codecs
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from notebound.base.config import home
from notebound.base.config.options import NO_NOTEBOOK, Options
from notebound.documents.library.records import make_private_folder, short_hash
from notebound.errors import StorageError, UsageError, cannot_write
from notebound.gate import Gate
from notebound.gate.paths import append_whole, open_to_append
from notebound.notes.file import decoded
from notebound.notes.notebook.entries import BLOCK

_SECONDS_TO_WAIT = 60
_ATTEMPTS = 20
_ADVICE = "The notebook is as it was. Free some space or make it writable, and try again."


def notebook_path(options: Options) -> Path | None:
    if options.notebook:
        return None if options.notebook == NO_NOTEBOOK else Path(options.notebook)
    folders = sorted(options.documents)
    name = re.sub(r"[^\w-]+", "-", Path(folders[0]).name)[:40].strip("-") if folders else ""
    return home.notebooks_folder() / f"{name or 'notebook'}-{short_hash(ascii(folders))[:8]}.md"


class NotebookFile:
    """Its text always has plain line ends. The file keeps those that it has."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Nothing of ours is left beside a notebook, which may lie in a vault or a repository.
        self._ours = home.notebooks_folder() / ".locks" / short_hash(str(path))

    def read(self) -> str:
        return _text(self._content())

    def append(self, block: str) -> None:
        self.change(lambda text: appended(text, block))

    def change(self, edit: Callable[[str], str]) -> None:
        """`edit` gives the new text from the present one, and is called again if that changes meanwhile."""
        with self._writing():
            for _ in range(_ATTEMPTS):
                content = self._content()
                old = _text(content)
                if (new := edit(old)) == old:
                    return
                if self._write(content, old, new):
                    self._tell_the_editor(old, new)
                    return
        raise StorageError(f"Another program keeps writing {self.path}. Try again when it has ended.")

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Around an editor, whose save would drop what other runs add while it is open. That is put back."""
        added = self._ours.with_suffix(".added")
        with self._writing():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                open_to_append(self.path).close()
            try:
                editor = FileLock(self._ours.with_suffix(".editor"), timeout=0).acquire().lock
            except Timeout:
                raise UsageError(f"{self.path} is open in another editor. Close that one first.") from None
        try:
            yield
        finally:
            blocks = added.read_text("utf-8").split("\0") if added.exists() else []
            editor.release()
            self.change(lambda text: appended(text, *(block for block in blocks if block not in text)))
            added.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            make_private_folder(home.notebooks_folder())
            make_private_folder(self._ours.parent)
            with FileLock(self._ours, timeout=_SECONDS_TO_WAIT):
                yield
        except Timeout:
            raise StorageError(f"Another run is still writing {self.path}. Try again.") from None
        except OSError as error:
            raise cannot_write(self.path, error, _ADVICE) from error

    def _content(self) -> bytes:
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise StorageError(f"Cannot read the notebook {self.path}: {error.strerror}.") from error
        if b"\0" in content and not content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise UsageError(f"{self.path} is not text, so it cannot be a notebook. Name a .md file.")
        return content

    def _write(self, content: bytes, old: str, new: str) -> bool:
        """An addition leaves the other bytes alone. False if someone else wrote the file first."""
        line_end = "\r\n" if b"\r\n" in content else "\n"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if new.startswith(old) and decoded(content)[1]:
            with open_to_append(self.path) as file:
                append_whole(file.fileno(), new[len(old) :].replace("\n", line_end).encode(errors="replace"))
                os.fsync(file.fileno())
            return True
        if not os.access(self.path, os.W_OK):
            raise PermissionError(13, "Permission denied")
        draft = self.path.with_name(f".{self.path.name}.notebound")
        try:
            written = new.replace("\n", line_end).encode(errors="replace")
            Gate(write=[draft]).replace(draft, written, private=True)
            draft.chmod(stat.S_IMODE(self.path.stat().st_mode))
            if is_unchanged := self._content() == content:  # Only now, since reaching the disk takes a while.
                draft.replace(self.path)
            return is_unchanged
        finally:
            draft.unlink(missing_ok=True)

    def _tell_the_editor(self, old: str, new: str) -> None:
        with suppress(Timeout), FileLock(self._ours.with_suffix(".editor"), timeout=0):
            return
        known = {_first_lines(block[0]) for block in BLOCK.finditer(old)}
        blocks = (block[0] for block in BLOCK.finditer(new) if _first_lines(block[0]) not in known)
        added = self._ours.with_suffix(".added")
        Gate(write=[added]).append(added, "".join(f"{block}\0" for block in blocks).encode(errors="replace"))


def appended(text: str, *blocks: str) -> str:
    for block in blocks:
        gap = "\n" * (2 - min(len(text) - len(text.rstrip("\n")), 2)) if text else ""
        text = f"{text}{gap}{block}\n"
    return text


def _first_lines(block: str) -> str:
    """An entry stays the same one when our comment on it changes."""
    return block.partition("\n> <!-- notebound ")[0]


def _text(content: bytes) -> str:
    return decoded(content)[0].replace("\r\n", "\n").replace("\r", "\n")
