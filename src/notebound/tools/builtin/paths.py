"""What a tool's `path` means: a document, a folder, or a glob such as `ACME_*` or `2024/*.pdf`."""

from collections.abc import Sequence
from fnmatch import fnmatch

from notebound.documents.dating.period import Period, between
from notebound.documents.library import Document, Unreadable
from notebound.tools.run_context import Resources, RunContext
from notebound.tools.tool import ToolFailure


def sources_in_scope(run_context: RunContext, path: str, period: Period | None = None) -> list[str]:
    """The documents that `path` names. No path names those that the user chose, or else all.

    `period` is the call's own, as `period_in_force` gives it. It may leave none.
    """
    resources = run_context.resources
    paths = [path] if path else resources.session.state.options.scope or ["."]
    found = _all_named(resources, paths)
    if not found and resources.library.files():
        remedy = "Leave path out, or see list_files." if path else "The user can change the scope."
        raise ToolFailure(f"There is no document at {', '.join(paths)}. {remedy}")
    return resources.library.dated(period or period_in_force(resources), found)


def users_scope(resources: Resources) -> list[str]:
    """The documents that the user's options leave."""
    state = resources.session.state
    if not state.has_documents:
        return []
    named = _all_named(resources, state.options.scope) if state.options.scope else resources.library.files()
    return resources.library.dated(period_in_force(resources), named)


def period_in_force(resources: Resources, after: str = "", before: str = "") -> Period:
    """A call can narrow the user's period, and never widen it."""
    options = resources.session.state.options
    return between(options.after, options.before) & between(after, before)


def as_searched(resources: Resources, sources: Sequence[str]) -> tuple[str, ...] | None:
    """For the journal, which need not list a whole folder at every search."""
    return None if not sources else () if set(sources).issuperset(users_scope(resources)) else tuple(sources)


def _all_named(resources: Resources, paths: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(source for each in paths for source in _named(resources, each)))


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
