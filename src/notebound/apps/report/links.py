"""Links from a file that is handed on to the documents that it quotes. None holds a full path."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from notebound.notes.sources import is_url

Locate = Callable[[str], str]
"""From a document's name to its path from the file that links to it, or to "" for no link."""
_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:\\|\\\\|/)(?:[^\s/\\:;,]+(?: [^\s/\\:;,.]+){0,3}[/\\])+")


def link_to(source: str, page: int | None, locate: Locate) -> str:
    """Empty where there is nothing to open."""
    anchor = f"#page={page}" if page else ""
    if is_url(source):
        return quote(source, safe=":/?#@!&+,;=%") + ("" if "#" in source else anchor)
    return quote(os.fsencode(path)) + anchor if (path := locate(source)) else ""


def relative_to(folder: Path, path_of: Callable[[str], Path | None]) -> Locate:
    """Such links still work when the file is moved or sent with the documents."""

    def locate(source: str) -> str:
        path = path_of(source)
        return Path(os.path.relpath(path, folder)).as_posix() if path and path.drive == folder.drive else ""

    return locate


def without_folders(message: str) -> str:
    """An error's message, in which a full path is cut down to its last name."""
    return _FOLDERS.sub("", message)
