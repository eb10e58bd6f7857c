"""The files that a library draws on, each under a name: a folder's, and those attached from elsewhere."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from notebound import home
from notebound.errors import UsageError
from notebound.library.document import Unreadable
from notebound.library.folder import Folder, Listing, Skipped, cannot_open, source_name


class Sources:
    def __init__(
        self, folder: Path | None, include: Sequence[str], exclude: Sequence[str], ignore: Sequence[Path]
    ) -> None:
        self.root = _existing(folder, "folder") if folder is not None else None
        self._attached: dict[str, Path] = {}
        self._folder = None
        if folder is not None and self.root and self.root.is_dir():
            own = (*ignore, home.cache_folder(), home.sessions_folder(), home.settings_folder())
            self._folder = Folder(self.root, include, exclude, [Path(path).resolve() for path in own])
        elif folder is not None:
            self.attach(folder)

    def attach(self, path: Path, wanted: str = "") -> str:
        target = _existing(path, "file")
        if target.is_dir():
            raise UsageError(f"{path} is a folder. Name a file, or give it as --folder.")
        if self._folder and self.root and target.is_relative_to(self.root):
            source = source_name(target.relative_to(self.root).as_posix())
            if self._is_in_folder(source):
                return source
        name = Path(source_name(Path(path).name))
        names = (f"{name.stem} ({number}){name.suffix}" if number > 1 else str(name) for number in count(1))
        source = wanted or next(
            name
            for name in names
            if self._attached.get(name, target) == target and not self._is_in_folder(name)
        )
        self._attached = {**self._attached, source: target}
        return source

    def list(self) -> Listing:
        listing = self._folder.walk() if self._folder else Listing()
        for source, path in self._attached.items():
            try:
                listing.add(source, str(path), path.stat())
            except OSError as error:
                listing.skipped.append(Skipped(source, cannot_open(error)))
        return listing

    def find(self, source: str) -> Path:
        """Raises `Unreadable` for a source that is missing or left out."""
        if source in self._attached:
            return self._attached[source]
        if self._folder is None:
            raise Unreadable("no such file among the documents")
        return self._folder.find(source)

    def path(self, source: str) -> Path:
        """Where the source is, or would be. Being named here does not make it readable."""
        try:
            return self.find(source)
        except Unreadable:
            if self._folder is None or self.root is None:
                raise
            return self.root / source

    def _is_in_folder(self, source: str) -> bool:
        try:
            return self._folder is not None and bool(self._folder.find(source))
        except Unreadable:
            return False


def _existing(path: Path, kind: str) -> Path:
    try:
        return Path(path).expanduser().resolve(strict=True)
    except FileNotFoundError as error:
        raise UsageError(f"There is no {kind} at {path}. Check the path.") from error
    except (OSError, RuntimeError, ValueError) as error:
        raise UsageError(f"Cannot open the {kind} {path}: {error}. Check the path.") from error
