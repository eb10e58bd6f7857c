"""The files that a library draws on, each under a name: its folders', and those attached from elsewhere."""

import os
from collections.abc import Sequence
from pathlib import Path

from notebound.base.config import home
from notebound.documents.library import rules
from notebound.documents.library.folder import DATABASE, Folder, Listing, SkippedFile, cannot_open
from notebound.documents.library.roots import Root, Roots
from notebound.errors import Unreadable, UsageError


class Holdings:
    def __init__(
        self,
        folders: Sequence[Path],
        include: Sequence[str],
        exclude: Sequence[str],
        ignore: Sequence[Path],
        collections: Sequence[str] = (),
    ) -> None:
        self.roots = Roots(_existing(folder, "folder") for folder in folders)
        own = (
            *ignore,
            home.cache_folder(),
            home.sessions_folder(),
            home.notebooks_folder(),
            home.settings_folder(),
        )
        own = tuple(Path(path).resolve() for path in own)
        self._patterns = {"include": include, "exclude": exclude}
        inner = [root.path for root in self.roots]
        self._attached = {root.name(root.path): root.path for root in self.roots if root.path != root.folder}
        self._folders: dict[Root, Folder] = {}
        for root in (root for root in self.roots if root.path == root.folder):
            if _is_zoteros(root.path):
                from notebound.documents.library.zotero.folder import ZoteroFolder

                self._folders[root] = ZoteroFolder(root.path, include, exclude, root.prefix, collections)
            else:
                self._folders[root] = Folder(root.path, include, exclude, own, root.prefix, inner)
        if collections and self._folders and not any(_is_zoteros(root.path) for root in self._folders):
            raise UsageError(
                f"--collection needs Zotero's data folder, which holds {DATABASE}, as a --folder."
            )

    def attach(self, path: Path, source: str) -> None:
        target = _existing(path, "file")
        if target.is_dir():
            raise UsageError(f"{path} is a folder. Name a file, or give it as --folder.")
        self._attached = {**self._attached, source: target}

    def unmatched(self, listing: Listing) -> list[str]:
        sources = [*listing.paths, *(file.source for file in (*listing.ignored, *listing.skipped))]
        return [
            f"--{option} '{pattern}' matches no file. A pattern with a / begins inside the --folder."
            for option, patterns in self._patterns.items()
            for pattern in ([patterns] if isinstance(patterns, str) else patterns)
            if (match := rules.option_patterns(option, [pattern.removeprefix("!")]))
            and not any(folder.matches(match, name) for folder in self._folders.values() for name in sources)
        ]

    def list(self) -> Listing:
        listing = Listing()
        for folder in self._folders.values():
            folder.walk(listing)
        for source, path in self._attached.items():
            try:
                listing.add(source, str(path), path.stat())
            except OSError as error:
                listing.skipped.append(SkippedFile(source, cannot_open(error)))
        return listing

    def find(self, source: str) -> Path:
        """Raises `Unreadable` for a source that is missing or left out."""
        if source in self._attached:
            return self._attached[source]
        path = self.roots.path(source)
        if path is None or (root := self.roots.holding(path)) not in self._folders:
            raise Unreadable("no such file among the documents")
        return self._folders[root].find(path.relative_to(root.path).as_posix())

    def is_named(self, source: str) -> bool:
        """Whether the user gave this very file, from outside the folders."""
        return source in self._attached and self.roots.holding(self._attached[source]) not in self._folders

    def path(self, source: str) -> Path:
        """Where the source is, or would be. Being named here does not make it readable."""
        try:
            return self.find(source)
        except Unreadable:
            if not self._folders or (path := self.roots.path(source)) is None:
                raise
            return path


def _is_zoteros(folder: Path) -> bool:
    return os.path.isfile(folder / DATABASE)  # noqa: PTH113 - it never raises


def _existing(path: Path, kind: str) -> Path:
    try:
        return Path(path).expanduser().resolve(strict=True)
    except FileNotFoundError as error:
        raise UsageError(f"There is no {kind} at {path}. Check the path.") from error
    except (OSError, RuntimeError, ValueError) as error:
        raise UsageError(f"Cannot open the {kind} {path}: {error}. Check the path.") from error
