"""Files that are dropped on the page. They are copied to a folder of ours, never among the user's own."""

import filecmp
import tempfile
from collections.abc import AsyncIterator
from itertools import count
from pathlib import Path, PureWindowsPath

from notebound.base.config import home
from notebound.documents.readers.limits import FILE_BYTES, MB
from notebound.errors import UsageError


async def keep(name: str, content: AsyncIterator[bytes]) -> Path:
    """Another file of that name is never replaced, since an answer may quote it."""
    plain = Path(PureWindowsPath(name).name.lstrip("."))
    if not plain.name or "\0" in name:
        raise UsageError(f"{name!r} cannot be a file's name. Rename it.")
    home.dropped_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.dropped_folder().parent) as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            async for chunk in content:
                if file.tell() + len(chunk) > FILE_BYTES:
                    raise UsageError(f"{plain} is over the limit of {FILE_BYTES // MB} MB. Split it.")
                file.write(chunk)
        places = (
            home.dropped_folder() / (f"{plain.stem} ({n}){plain.suffix}" if n > 1 else plain)
            for n in count(1)
        )
        place = next(each for each in places if not each.exists() or filecmp.cmp(each, draft, shallow=False))
        return place if place.exists() else draft.replace(place)
