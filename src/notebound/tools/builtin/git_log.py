"""`git_log`: the history of the documents.

A repository's own configuration can name programs: a pager, a diff driver, a signature checker, a way to
fetch missing objects. `git rev-list` ignores the first three where `git log` would not, and fetching is off.
"""

import os
from pathlib import Path

from notebound.base.system.programs import run_program
from notebound.base.system.threads import in_thread
from notebound.documents.library.roots import Root
from notebound.tools.adapters.functions import function_tool
from notebound.tools.builtin.shell import ShellFiles
from notebound.tools.run_context import RunContext, approve
from notebound.tools.tool import Arguments, ToolFailure

_MOST_COMMITS = 500
_VARIABLES = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_DISCOVERY_ACROSS_FILESYSTEM": "1",  # In the sandbox, the documents are a mount of their own.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
}
_COMMAND = ("git", "--no-pager", "-c", "core.fsmonitor=false", "rev-list", "--encoding=UTF-8", "--date=short")
_FORMAT = "--format=%x00%h %ad %an: %B%x00"


def _target(run_context: RunContext, path: str) -> tuple[Root, Path]:
    """The root that `path` is in, and the file or folder itself."""
    roots = run_context.resources.library.roots
    if not roots:
        raise ToolFailure("The documents are not in a git repository.")
    name, _ = ShellFiles(run_context.resources).find(path or ".")
    target = next(iter(roots)).path if name == "." and len(roots) == 1 else roots.path(name)
    if target is None or (root := roots.holding(target)) is None:
        raise ToolFailure(f"Give one folder as path: {', '.join(root.name(root.path) for root in roots)}.")
    return root, target


def _repository(root: Root) -> Path:
    for place in (root.folder, *root.folder.parents):
        if (place / ".git").exists():
            return place
    raise ToolFailure("The documents are not in a git repository.")


def _is_elsewhere(repository: Path) -> bool:
    """As in a worktree or a submodule. It could be any repository on the machine."""
    git = repository / ".git"
    return git.is_symlink() or not git.is_dir() or (git / "commondir").exists()


async def _permit(arguments: Arguments, run_context: RunContext) -> None:
    root, _ = await in_thread(lambda: _target(run_context, arguments["path"]))
    if _is_elsewhere(repository := _repository(root)):
        what = f"git_log: read the history that {repository / '.git'} points to, outside that folder"
        await approve(run_context, what, f"git_log {repository}")


async def _git_log(run_context: RunContext, path: str = ".", limit: int = 20, offset: int = 0) -> str:
    """The latest git commits that changed the documents, or one path among them."""
    root, target = await in_thread(lambda: _target(run_context, path))
    repository, name = _repository(root), target.relative_to(root.folder).as_posix()
    window = [f"--max-count={min(max(limit, 1), _MOST_COMMITS)}", f"--skip={max(offset, 0)}"]
    reads = None if _is_elsewhere(repository) else [repository / ".git", root.path]
    ended = await run_program(
        [*_COMMAND, _FORMAT, *window, "HEAD", "--", name], root.folder, reads, _VARIABLES
    )
    if ended.status and not ended.cut:
        raise ToolFailure(
            f"git could not read the history, or there is no commit yet. {ended.errors}".strip()
        )
    return "\n\n".join(commit.strip() for commit in ended.output.split("\0")[1::2]) or "No commits."


git_log = function_tool(_git_log, name="git_log", read_only=True, permit=_permit)
