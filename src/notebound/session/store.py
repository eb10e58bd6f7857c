"""Where sessions live: in the user's data folder, or in a folder that the user names."""

import hashlib
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from notebound.base.config import home
from notebound.base.config.options import KEYLESS, Options
from notebound.errors import StorageError, UsageError, command_line
from notebound.session.journal import JournalReader
from notebound.session.session import EARLIER, JOURNAL, OWN_FILES, replay
from notebound.session.state import State


def find_session(name: str | Path) -> Path:
    """The folder of a session, given its id or its folder."""
    for folder in (home.sessions_folder() / name, Path(name).expanduser()):
        if (folder / JOURNAL).is_file():
            return folder.resolve()
    raise UsageError(f"There is no session {str(name)!r}. `notebound sessions` lists them.")


def session_name(folder: Path) -> str:
    """The shortest thing to give `find_session`."""
    return folder.name if folder.parent == home.sessions_folder().resolve() else str(folder)


def resume_command(folder: Path) -> str:
    return command_line("notebound", "run", "--session", session_name(folder))


def read_state(folder: Path) -> State:
    return replay(JournalReader(folder / JOURNAL))


def resumes(state: State, question: str, options: Options) -> bool:
    """Not one that gave up when all its searches failed: that must search again."""
    same = (state.turn.task, _documents(state.options)) == (question, _documents(options))
    gave_up = state.turn.finish and state.turn.searched_in_vain
    return same and not (state.turn.done or gave_up) and can_take_over(state, options)


def can_take_over(state: State, options: Options) -> bool:
    """A keyless model would take another model's steps, or steps on the web, for steps of its own."""
    keys = ("model", "web", "browser", "scholar")
    same = all(getattr(options, key) == getattr(state.options, key) for key in keys)
    return same or options.model not in KEYLESS


def _documents(options: Options) -> object:
    return set(options.documents), set(options.include), set(options.exclude), set(options.collections)


def session_for(question: str, options: Options, *, fresh: bool) -> Path:
    """The latest unfinished session with this question and these documents, or else a new folder.

    An id holds a hash of both, so that only likely sessions are opened.
    """
    root = home.sessions_folder().resolve()
    key = hashlib.sha256(ascii((question, min(options.documents, default=None))).encode()).hexdigest()[:6]
    names = os.listdir(root) if root.is_dir() and not fresh else []  # noqa: PTH208 - no Path for each
    likely = [root / name for name in names if f"-{key}" in name and (root / name / JOURNAL).is_file()]
    likely.sort(key=lambda folder: -(folder / JOURNAL).stat().st_mtime_ns)
    for folder in likely:
        try:
            if resumes(read_state(folder), question, options):
                return folder
        except StorageError:
            if folder == likely[0]:
                return folder  # Opening it reports the damage, which is better than quietly starting over.
    return root / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{key}{os.urandom(2).hex()}"


def relocated(options: Options, folder: object) -> Options:
    """A session's options with its documents where they lie now. It keeps those that are in place."""
    moved = options.on(()).updated(folder=folder)
    if moved.documents != options.documents and all(Path(path).exists() for path in options.documents):
        raise UsageError("--folder: only for a new session. One keeps its folder, unless that has moved.")
    return moved


def check_folders(documents: Sequence[str], output: Path | None) -> None:
    if output and output.is_file():
        raise UsageError(f"{output} is a file. --output names a folder for the session.")
    for path in map(Path, documents):
        if not path.exists():
            raise UsageError(
                f"There is no folder or file {path}. Check it. If it moved, give its new place as --folder."
            )
        if output and output.is_relative_to(path) and _holds_documents(output, path):
            raise UsageError(
                "The session cannot be written among the documents. Give --output its own folder."
            )


def _holds_documents(output: Path, documents: Path) -> bool:
    """A session's folder is never searched, so a folder of documents must not become one."""
    others = (path for path in output.glob("[!.]*") if path.name not in (*OWN_FILES, EARLIER))
    return output == documents or (not (output / JOURNAL).is_file() and any(others))
