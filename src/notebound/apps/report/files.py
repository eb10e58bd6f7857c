"""Tells an earlier report, which a new one may replace, from a file of the user's own."""

import re
import zipfile
from pathlib import Path

from notebound.documents.library.works import EXPORTED

_MARKDOWN = rb"\A# .*\n---\r?\n\r?\nWritten by notebound with the model "
_HTML = rb"<footer>\s*Written by notebound on "
_MARKS = {
    ".md": _MARKDOWN,
    ".markdown": _MARKDOWN,
    ".html": _HTML,
    ".htm": _HTML,
    ".docx": rb"<dc:creator>notebound</dc:creator>",
    ".bib": rb"\A" + re.escape(EXPORTED.encode()),
}
ENDINGS = tuple(_MARKS)


def may_replace(path: Path) -> bool:
    ending = path.suffix.lower()
    try:
        if not path.is_file() or not path.stat().st_size:
            return True
        content = _properties(path) if ending == ".docx" else path.read_bytes()
    except (OSError, KeyError, zipfile.BadZipFile):
        return False
    return bool(re.search(_MARKS[ending], content, re.DOTALL))


def _properties(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return archive.read("docProps/core.xml")
