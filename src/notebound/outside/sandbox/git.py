"""Tools in git repositories. The user's own git fetches them, so its logins, proxies and rewrites apply."""

import hashlib
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from filelock import FileLock

from notebound.base.config import home
from notebound.errors import UsageError

_GIT = re.compile(r"git\+|git://|ssh://|[\w.-]+@[\w.-]+:|https://github\.com/|\w+://.*\.git/?(#|$)")
_GITHUB_TREE = re.compile(r"(https://github\.com/[^/]+/[^/]+)/tree/([^?#]+)")
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_SECONDS = 600


def is_git(source: str) -> bool:
    return bool(_GIT.match(source))


@dataclass(frozen=True)
class GitSource:
    url: str
    commit: str
    path: str

    def __str__(self) -> str:
        return f"git+{self.url}#{self.commit}:{self.path}".removesuffix(":")

    def checkout(self) -> Path:
        """The tool's folder at the commit. Once it is there, nothing is fetched for it again."""
        mirror = _Mirror(self.url)
        folder = mirror.folder / _digest(f"{self.commit}:{self.path}")
        with mirror.lock:
            if not folder.exists():
                mirror.export(self.commit, self.path, folder)
        return folder


def pin(source: str) -> GitSource:
    """Takes `URL#ref:path`, with the ref and the path optional, or a GitHub tree URL."""
    if re.match(r"(git\+)?(https?://[^/]*@|\w+://[^/]*:[^/]*@)", source):
        raise UsageError(
            "The tool's URL holds a login, which would be saved in the session. "
            "Take it out, and let a git credential helper give it."
        )
    readings = _readings(source)
    if any(".." in PurePosixPath(reading.path).parts for reading in readings):
        raise UsageError(f"The path in {source} leads out of the repository. Give one without '..'.")
    if _COMMIT.fullmatch(readings[0].commit):
        return readings[0]
    mirror = _Mirror(readings[0].url)
    with mirror.lock:
        mirror.update()
        for reading in readings:
            if commit := mirror.resolve(reading.commit):
                return replace(reading, commit=commit)
    raise UsageError(f"{readings[0].url} has no branch, tag or commit {readings[0].commit!r}. Check the URL.")


def _readings(source: str) -> list[GitSource]:
    """What the source may mean, each with a ref for its commit. In a tree URL, a ref may hold slashes."""
    if tree := _GITHUB_TREE.match(source):
        parts = unquote(tree[2]).strip("/").split("/")
        cuts = range(1, len(parts) + 1)
        return [GitSource(tree[1], "/".join(parts[:cut]), "/".join(parts[cut:])) for cut in cuts]
    url, _, fragment = source.removeprefix("git+").partition("#")
    ref, _, path = fragment.partition(":")
    url = str(Path(url).expanduser().resolve()) if ":" not in url else url
    return [GitSource(url, ref or "HEAD", "/".join(PurePosixPath(path.strip("/")).parts))]


class _Mirror:
    """A bare clone in the cache. Only the files that a tool needs are fetched into it."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.folder = home.cache_folder() / "sandbox" / "git" / _digest(url)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(self.folder / "lock")
        self._repository = self.folder / "repository"

    def update(self) -> None:
        if self._repository.exists():
            self._in_repository(
                "fetch", "--prune", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"
            )
            return
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            draft = Path(scratch, "repository")
            self._git("clone", "--bare", "--origin=origin", "--filter=blob:none", "--", self._url, str(draft))
            draft.rename(self._repository)

    def resolve(self, ref: str) -> str:
        return self._in_repository(
            "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}", check=False
        )

    def export(self, commit: str, path: str, folder: Path) -> None:
        if not (self._repository.exists() and self.resolve(commit)):
            self.update()
        if not self.resolve(commit):
            raise UsageError(f"{self._url} has no commit {commit}. Check the URL.")
        if self._in_repository("cat-file", "-t", f"{commit}:{path}", check=False) != "tree":
            raise UsageError(f"{self._url} has no folder {path!r} at {commit[:12]}. Check the path.")
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            draft = Path(scratch, "tool")
            draft.mkdir()
            (self._repository / "index").unlink(missing_ok=True)
            # The files run under Linux, whatever line ends this machine prefers.
            settings = ("-c", "core.autocrlf=false", f"--work-tree={draft}")
            self._in_repository(*settings, "read-tree", "--reset", "-u", f"{commit}:{path}")
            draft.rename(folder)

    def _in_repository(self, *arguments: str, check: bool = True) -> str:
        return self._git(f"--git-dir={self._repository}", *arguments, check=check)

    def _git(self, *arguments: str, check: bool = True) -> str:
        # Under a git hook, these would point our git at the user's own repository.
        local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
        environment = {name: value for name, value in os.environ.items() if name not in local}
        try:
            done = subprocess.run(
                ["git", *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env=environment,
                timeout=_SECONDS,
            )
        except FileNotFoundError:
            raise UsageError(f"Fetching {self._url} needs git. Install it.") from None
        except subprocess.TimeoutExpired:
            raise UsageError(
                f"git did not fetch {self._url} in {_SECONDS} s. Check the connection."
            ) from None
        if check and done.returncode:
            raise UsageError(f"git could not fetch {self._url}:\n{done.stderr.strip()[-1000:]}")
        return "" if done.returncode else done.stdout.strip()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
