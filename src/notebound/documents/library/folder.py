"""Finds the documents in a folder, and accounts for everything else in it.

The walk runs before every question, so it keeps to strings and `os.scandir`: `pathlib` would cost more
than the system calls do.
"""

import errno
import os
import stat
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from notebound.documents.library import rules
from notebound.documents.library.stamps import Stamp, stamp_of
from notebound.documents.readers.formats import IN_THE_CLOUD
from notebound.documents.text.reference import Work
from notebound.errors import Unreadable
from notebound.gate.paths import LOOP

DATABASE = "zotero.sqlite"
"""What makes a folder Zotero's."""
_JUNCTION = 0xA0000003
"""`stat.IO_REPARSE_TAG_MOUNT_POINT`, which only Windows has."""
_GITIGNORED = "listed in .gitignore"


class SkippedFile(Struct, frozen=True, order=True):
    """Journals store it, so a field is never renamed or removed. A folder's source ends in "/"."""

    source: str
    reason: str


@dataclass
class Listing:
    stamps: dict[str, Stamp] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)
    skipped: list[SkippedFile] = field(default_factory=list)
    """What someone might expect to be searched."""
    ignored: list[SkippedFile] = field(default_factory=list)
    """What is no document, or was excluded on purpose."""
    works: dict[str, tuple[Work, ...]] = field(default_factory=dict)
    """What a reference manager says of its files, by the path of its database."""

    def add(self, source: str, path: str, status: os.stat_result) -> None:
        if stat.S_ISREG(status.st_mode):
            self.stamps[source] = stamp_of(status)
            self.paths[source] = path
        else:
            self.skipped.append(SkippedFile(source, "not an ordinary file"))

    def leave_out(self, source: str, reason: str) -> None:
        (self.skipped if reason == _GITIGNORED else self.ignored).append(SkippedFile(source, reason))


@dataclass(frozen=True)
class _Scope:
    """One directory, with the rules that hold inside it."""

    path: str
    prefix: str = ""
    gitignores: tuple[tuple[str, rules.Patterns], ...] = ()


def source_name(name: str) -> str:
    """Bytes that are not text are written as `\\xe9`, so that a source can be printed and stored."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def cannot_open(error: OSError) -> str:
    return f"cannot be opened: {error.strerror or error}"


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """A link to a folder that Windows lists as a folder."""
    is_folder = entry.is_dir(follow_symlinks=False)
    return is_folder and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION


class Folder:
    def __init__(
        self,
        root: Path,
        include: Sequence[str],
        exclude: Sequence[str],
        own: Collection[Path],
        prefix: str = "",
        other_roots: Collection[Path] = (),
    ) -> None:
        """Every name begins with `prefix`. What is under `other_roots` is listed there, and not here."""
        self._root = root
        self._prefix = prefix
        self._other_roots = {str(path) for path in other_roots}
        self._include = rules.option_patterns("include", include)
        self._exclude = rules.option_patterns("exclude", exclude)
        self._own = {str(path) for path in own}

    def walk(self, listing: Listing) -> None:
        pending = [_Scope(str(self._root), self._prefix)]
        while pending:
            scope = self._enter(pending.pop())
            try:
                with os.scandir(scope.path) as found:
                    entries = [entry for entry in found if entry.path not in self._other_roots]
            except OSError as error:
                listing.skipped.append(SkippedFile(scope.prefix or "./", cannot_open(error)))
                continue
            for entry in entries:
                source = scope.prefix + source_name(entry.name)
                try:
                    is_link = entry.is_symlink() or _is_junction(entry)
                    is_folder = not is_link and entry.is_dir(follow_symlinks=False)
                    if entry.name.endswith(".icloud") and entry.name[0] == "." and entry.name[1:-7]:
                        self._account_for_placeholder(scope, entry.name[1:-7], listing)
                    elif reason := self._reason(scope, entry.name, source, entry.path, is_folder):
                        listing.leave_out(source + "/" * is_folder, reason)
                    elif is_folder:
                        pending.append(_Scope(entry.path, source + "/", scope.gitignores))
                    elif is_link:
                        self._account_for_link(source, Path(entry.path), listing)
                    else:
                        listing.add(source, entry.path, entry.stat(follow_symlinks=False))
                except OSError as error:
                    listing.skipped.append(SkippedFile(source, cannot_open(error)))

    def find(self, source: str) -> Path:
        """The file that `source` names, judged by the same rules as the walk. Raises `Unreadable`."""
        try:
            return self._admit(Path(os.path.realpath(self._spelled_on_disk(source), strict=True)))
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise Unreadable("no such file in the folder") from error
        except OSError as error:
            raise Unreadable(LOOP if error.errno == errno.ELOOP else cannot_open(error)) from error

    def _spelled_on_disk(self, source: str) -> Path:
        """A name may be stored with other bytes than it is typed with: decomposed accents, or not UTF-8."""
        path = self._root / source
        if (source.isascii() and "\\x" not in source) or os.path.lexists(path):
            return path
        path = self._root
        for part in Path(source).parts:
            wanted = unicodedata.normalize("NFC", part)
            same = (
                child
                for child in path.iterdir()
                if unicodedata.normalize("NFC", source_name(child.name)) == wanted
            )
            path = next(same, path / part)
        return path

    def _admit(self, path: Path) -> Path:
        if not path.is_relative_to(self._root):
            raise Unreadable("outside the folder")
        scope = _Scope(str(self._root), self._prefix)
        for name in path.relative_to(self._root).parts:
            scope = self._enter(scope)
            source, child = scope.prefix + source_name(name), Path(scope.path, name)
            if reason := self._reason(scope, name, source, str(child), child.is_dir()):
                raise Unreadable(reason)
            scope = _Scope(str(child), source + "/", scope.gitignores)
        return path

    def _account_for_placeholder(self, scope: _Scope, name: str, listing: Listing) -> None:
        """iCloud leaves a hidden file in the place of one that it has moved off the disk."""
        source = scope.prefix + source_name(name)
        if reason := self._reason(scope, name, source, scope.path + os.sep + name, is_folder=False):
            listing.leave_out(source, reason)
        elif not os.path.lexists(scope.path + os.sep + name):
            listing.skipped.append(SkippedFile(source, IN_THE_CLOUD))

    def _account_for_link(self, source: str, link: Path, listing: Listing) -> None:
        """No link is followed: what it leads to is either listed under its own name, or off limits."""
        try:
            target = self.find(str(link)).relative_to(self._root).as_posix()
        except Unreadable as refusal:
            listing.skipped.append(SkippedFile(source, f"a link to what cannot be read: {refusal}"))
        else:
            listing.ignored.append(SkippedFile(source, f"a link to {self._prefix}{source_name(target)}"))

    def _enter(self, scope: _Scope) -> _Scope:
        if patterns := rules.gitignore_patterns(scope.path):
            return _Scope(scope.path, scope.prefix, ((scope.prefix, patterns), *scope.gitignores))
        return scope

    def _reason(self, scope: _Scope, name: str, source: str, path: str, is_folder: bool) -> str | None:
        if reason := rules.reason_by_name(name):
            return reason
        if rules.is_from_a_batch(path):
            return "a batch's own answers"
        if path in self._own or (is_folder and rules.is_session(path)):
            return "notebound's own files"
        if is_folder:
            source += "/"
            if rules.is_virtual_environment(path):
                return "installed packages"
        if reason := self._unwanted(source, is_folder):
            return reason
        for prefix, patterns in scope.gitignores:
            if (listed := patterns(source.removeprefix(prefix))) is not None:
                return _GITIGNORED if listed else None
        return None

    def _unwanted(self, source: str, is_folder: bool) -> str | None:
        if not is_folder and self._include and not self.matches(self._include, source):
            return "not matched by --include"
        return "excluded by --exclude" if self._exclude and self.matches(self._exclude, source) else None

    def matches(self, patterns: rules.Patterns, source: str) -> bool:
        """A pattern may begin inside the folder, or with the folder's name as citations show it."""
        verdict = patterns(source.removeprefix(self._prefix))
        return bool(patterns(source) if verdict is None and self._prefix else verdict)
