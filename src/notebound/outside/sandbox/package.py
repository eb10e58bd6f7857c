"""A tool's folder: its manifest, and the files that go into a snapshot."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

import msgspec

from notebound.base.config import home
from notebound.outside.sandbox.git import is_git, pin
from notebound.outside.sandbox.manifest import read_manifest

_LEFT_OUT = {".git", ".venv", "__pycache__"}


class Package:
    def __init__(self, source: str) -> None:
        pinned = pin(source) if is_git(source) else None
        self.remote = pinned is not None
        self.folder = pinned.checkout() if pinned else Path(source).expanduser().resolve()
        self.source = str(pinned or self.folder)
        self.manifest = read_manifest(self.folder, self.source)
        ours = (home.cache_folder(), home.sessions_folder(), home.settings_folder())
        self._ours = {folder.resolve() for folder in ours}
        self._digests: dict[tuple[Path, int, int, int], bytes] = {}

    def digest(self) -> str:
        """Changes with any file's name, content or right to run. A file is read again only when touched."""
        whole = hashlib.sha256(msgspec.json.encode(self.manifest))
        for path, status in self._entries(self.folder):
            stamp = (path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if stamp not in self._digests:
                self._digests[stamp] = _content_digest(path, status)
            kind = stat.S_IFMT(status.st_mode) | status.st_mode & stat.S_IXUSR
            whole.update(
                b"%b\0%d\0%b" % (os.fsencode(path.relative_to(self.folder)), kind, self._digests[stamp])
            )
        return whole.hexdigest()

    def copy_to(self, target: Path) -> None:
        """A link is copied as a link, so that it brings in nothing from outside the folder."""
        target.mkdir()
        for path, status in self._entries(self.folder):
            copy = target / path.relative_to(self.folder)
            if stat.S_ISDIR(status.st_mode):
                copy.mkdir()
            elif stat.S_ISLNK(status.st_mode):
                copy.symlink_to(path.readlink())
            else:
                shutil.copyfile(path, copy)
                copy.chmod(0o755 if status.st_mode & stat.S_IXUSR else 0o644)

    def _entries(self, folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
        for path in sorted(folder.iterdir()):
            if path.name in _LEFT_OUT or path in self._ours:
                continue
            status = path.lstat()
            if stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR):
                yield path, status
            if stat.S_ISDIR(status.st_mode):
                yield from self._entries(path)


def _content_digest(path: Path, status: os.stat_result) -> bytes:
    if stat.S_ISREG(status.st_mode):
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    return hashlib.sha256(os.fsencode(path.readlink()) if stat.S_ISLNK(status.st_mode) else b"").digest()
