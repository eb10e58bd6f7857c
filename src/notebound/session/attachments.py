"""Files that the user attaches. Each gets its name once, and the journal keeps it."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from notebound.base.config.paths import resolved
from notebound.documents.library.folder import source_name
from notebound.documents.library.roots import Roots
from notebound.errors import UsageError
from notebound.session.events import Attached

Paths = str | Path | Iterable[str | Path]
MENTION = "\n\nAttached: "


def existing_files(files: Paths) -> tuple[str, ...]:
    paths = [resolved(file) for file in ([files] if isinstance(files, str | Path) else files)]
    for path in paths:
        if not path.is_file():
            raise UsageError(
                f"Cannot attach {path}: {'it is a folder' if path.is_dir() else 'there is no such file'}."
            )
    return tuple(map(str, paths))


def with_files(
    text: str, paths: Iterable[str], documents: Iterable[str], earlier: Attached
) -> tuple[str, Attached]:
    """The text with the files' names added, so that a model can read them, and the files by those names."""
    named: Attached = {}
    for path in paths:
        named[_name(Path(path), Roots(documents), earlier | named)] = path
    return (text + MENTION + ", ".join(named) if named else text), named


def _name(path: Path, roots: Roots, taken: Attached) -> str:
    if own := roots.name(path):
        return own
    names = (source_name(f"{path.stem} ({n}){path.suffix}" if n > 1 else path.name) for n in count(1))
    free = (name for name in names if taken.get(name, str(path)) == str(path))
    return next(
        name for name in free if not (there := roots.path(name)) or there == path or not there.exists()
    )
