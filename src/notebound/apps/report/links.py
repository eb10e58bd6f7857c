"""Links from a file that is handed on to the documents that it quotes."""

import os
from pathlib import Path
from urllib.parse import quote

from notebound.notes.sources import is_url


def link_to(source: str, path: Path | None, page: int | None, base: Path | None) -> str:
    """Relative to the folder `base`, if there is one. Empty where there is nothing to open."""
    anchor = f"#page={page}" if page else ""
    if is_url(source):
        return quote(source, safe=":/?#@!&+,;=%") + ("" if "#" in source else anchor)
    if path is None:
        return ""
    if base is None or path.drive != base.drive:
        return path.as_uri() + anchor
    return quote(os.fsencode(Path(os.path.relpath(path, base)).as_posix())) + anchor
