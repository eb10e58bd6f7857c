"""Keeps the documents last read in memory, for as long as their files stay the same."""

import stat
import threading
from collections import OrderedDict
from pathlib import Path

from notebound.documents.library.folder import cannot_open
from notebound.documents.library.stamps import Stamp, stamp_of
from notebound.documents.library.texts import Texts
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_CHARACTERS = 20_000_000
_DOCUMENTS = 256


class Recent:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._lock = threading.Lock()
        self._known: OrderedDict[Path, tuple[Stamp, Document]] = OrderedDict()
        self._characters = 0

    def read(self, path: Path) -> Document:
        """Raises `Unreadable`."""
        stamp = _stamp(path)
        with self._lock:
            if (known := self._known.get(path)) and known[0] == stamp:
                self._known.move_to_end(path)
                return known[1]
        document = self._texts.read(path, stamp)
        if isinstance(document, str):
            raise Unreadable(document)
        with self._lock:
            self._drop(path)
            while self._characters > _CHARACTERS or len(self._known) >= _DOCUMENTS:
                self._drop(next(iter(self._known)))
            self._known[path] = stamp, document
            self._characters += len(document.text)
        return document

    def _drop(self, path: Path) -> None:
        if known := self._known.pop(path, None):
            self._characters -= len(known[1].text)


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError as error:
        raise Unreadable(cannot_open(error)) from error
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("a folder, not a file" if stat.S_ISDIR(status.st_mode) else "not an ordinary file")
    return stamp_of(status)
