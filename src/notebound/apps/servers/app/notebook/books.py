"""Which notebook is meant. It goes by the chosen folders, so dropping a file does not change it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from notebound.apps.notebook.api import Notebook
from notebound.apps.servers.app import dropped
from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.stored import choices
from notebound.base.config.options import Options
from notebound.documents.library.records import short_hash
from notebound.errors import UsageError
from notebound.notes.notebook.file import notebook_path


class Book(NamedTuple):
    folders: list[str]
    path: Path

    @property
    def id(self) -> str:
        return short_hash(str(self.path))

    @property
    def lost(self) -> list[str]:
        return [folder for folder in self.folders if not Path(folder).exists()]

    def opened(self) -> Notebook:
        """With the documents that are there now, the dropped ones too."""
        present = [folder for folder in self.folders if folder not in self.lost]
        return Notebook(dropped.added_to(present) or None, self.path)

    def remember(self) -> str:
        """So that it can still be found once other folders are chosen. Returns its id."""
        with choices().changing() as chosen:
            chosen.notebooks[str(self.path)] = self.folders
        return self.id


class Books:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def of(self, options: Options) -> Book:
        """That of a conversation, a grid or a fact-check."""
        folders = dropped.taken_from(options.documents)
        if set(folders) == set(dropped.taken_from(self._desk.options.documents)):
            return self.find("")
        return _book(options, folders)

    def find(self, notebook: str) -> Book:
        """With no id, that of the chosen folders."""
        own = _book(self._desk.options, self._desk.chosen)
        if notebook in ("", own.id):
            return own
        if found := next((book for book in self.known() if book.id == notebook), None):
            return found
        raise UsageError("There is no such notebook. Its file may have been deleted.")

    def known(self) -> list[Book]:
        books = (Book(folders, Path(path)) for path, folders in choices().read().notebooks.items())
        return [book for book in books if book.path.is_file()]


def _book(options: Options, folders: Sequence[str]) -> Book:
    if not (path := notebook_path(options.on(folders))):
        raise UsageError("There is no notebook here, since that was turned off with --notebook none.")
    return Book(list(folders), path)
