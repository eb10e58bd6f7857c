"""What a tool's `path` means: a document, a folder, or a glob such as `ACME_*` or `2024/*.pdf`."""

from fnmatch import fnmatch

from notebound.documents.library import Document, Unreadable
from notebound.tools.run_context import Resources, RunContext
from notebound.tools.tool import ToolFailure


def sources_in_scope(run_context: RunContext, path: str) -> list[str]:
    """The documents that `path` names. No path names those that the user chose, or else all."""
    resources = run_context.resources
    paths = [path] if path else resources.session.state.options.scope or ["."]
    found = list(dict.fromkeys(source for each in paths for source in _named(resources, each)))
    if not found and resources.library.files():
        remedy = "Leave path out, or see list_files." if path else "The user can change the scope."
        raise ToolFailure(f"There is no document at {', '.join(paths)}. {remedy}")
    return found


def open_document(run_context: RunContext, path: str) -> tuple[str, Document]:
    """The one document or fetched page that `path` names, with its proper name."""
    sources = run_context.resources.sources
    try:
        return sources.open(path)
    except Unreadable as reason:
        found = _matching(run_context.resources.library.files(), path)
        if len(found) == 1:
            return sources.open(found[0])
        if found:
            raise ToolFailure(f"{path} names {len(found)} documents. Give one: {found[0]}, …") from reason
        raise ToolFailure(f"{path} cannot be read: {reason}. list_files names the documents.") from reason


def _named(resources: Resources, path: str) -> list[str]:
    names = resources.library.files()
    if path in names:
        return [path]
    if found := _matching(names, path):
        return found
    try:
        wanted = resources.sources.relative(path)
    except Unreadable:
        return []
    return [name for name in names if wanted in (".", name) or name.startswith(f"{wanted}/")]


def _matching(names: list[str], glob: str) -> list[str]:
    """A glob may begin in any folder, and may name a folder. Case does not count."""
    if not any(sign in glob for sign in "*?["):
        return []
    glob = glob.casefold().removeprefix("./").replace("**/", "*").rstrip("/")
    return [n for n in names if any(fnmatch(f"/{n.casefold()}", f"*/{glob}{end}") for end in ("", "/*"))]
