"""What a session is set up to do. Options are saved in its journal, so that a follow-up keeps them."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from notebound.base.config.paths import resolved
from notebound.errors import UsageError

Count = Annotated[int, Meta(gt=0)]
Amount = Annotated[float, Meta(gt=0)]

KEYLESS = ("builtin", "mock")
NO_NOTEBOOK = "none"
EXTERNAL = "agent:"
"""How the name of a model or a tool begins, where it is an external agent."""
ADJUSTABLE = (
    "token_limit",
    "max_steps",
    "max_tokens",
    "max_seconds",
    "max_cost",
    "effort",
    "scope",
    "after",
    "before",
    "meaning",
)
"""The options that may be given anew to a session that exists."""
_LISTS = ("include", "exclude", "collections", "apps", "scope", "tool_network", "allow_hosts", "allow_write")


class Options(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    folder: str | None = None
    folders: tuple[str, ...] = ()
    """All of them, where there are several. `folder` is then the first."""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    """The only collections of a Zotero library to read."""
    scope: tuple[str, ...] = ()
    """The only documents to search: their names, folders or globs."""
    after: str | None = None
    before: str | None = None
    """The only documents to search are dated from the start of `after` up to the start of `before`."""
    notebook: str | None = None
    """A file in place of the folders' own notebook, or "none" for no notebook and no earlier sessions."""
    ocr: bool = True
    meaning: Literal["auto", "on", "off"] = "auto"
    browser: bool = False
    screen: Literal["display", "apps", "desktop"] | None = None
    apps: tuple[str, ...] = ()
    """Commands to start on the display, or names of programs on the user's screen."""

    model: str = "builtin"
    effort: str | None = None
    summary: Literal["code", "model"] = "code"
    judge: str | None = None
    """A language model that judges claims in place of the small one."""

    token_limit: Count | None = None
    max_steps: Count | None = None
    max_tokens: Count | None = None
    max_seconds: Amount | None = None
    max_cost: Amount | None = None

    tools: tuple[str, ...] = ()
    """Only the tools given by name, path or URL: Python objects cannot be saved."""
    tool_network: tuple[str, ...] = ()
    web: bool = False
    scholar: bool = False
    allow_hosts: tuple[str, ...] = ()
    shell: bool = False
    allow_write: tuple[str, ...] = ()
    data: bool = False
    ask_user: bool = False
    code: bool = False
    agents: bool = False

    @property
    def documents(self) -> tuple[str, ...]:
        """Every folder or single file that was given."""
        return self.folders or ((self.folder,) if self.folder else ())

    def on(self, documents: Sequence[str]) -> "Options":
        several = tuple(documents) if len(documents) > 1 else ()
        return msgspec.structs.replace(self, folder=next(iter(documents), None), folders=several)

    def updated(self, **changes: Any) -> "Options":
        """A checked copy with absolute paths. A change of None changes nothing."""
        if unknown := sorted(changes.keys() - self.__struct_fields__):
            raise UsageError(
                f"There is no option {unknown[0]}. There are: {', '.join(self.__struct_fields__)}."
            )
        given = {name: value for name, value in changes.items() if value is not None}
        for name in _LISTS:
            if isinstance(given.get(name), str | Path):
                given[name] = [given[name]]
        given |= {name: str(given[name]) for name in ("after", "before") if name in given}
        if given.get("folder") in ([], ()):
            raise UsageError("The list of folders is empty. Name one, or give None for no documents.")
        paths = [_absolute(path) for name in ("folder", "folders") for path in _listed(given.pop(name, ()))]
        base = self.on(list(dict.fromkeys(paths))) if paths else self
        if given.get("notebook", NO_NOTEBOOK) != NO_NOTEBOOK:
            given["notebook"] = _notebook_file(given["notebook"])
        if "allow_write" in given:
            given["allow_write"] = [_absolute(path) for path in given["allow_write"]]
        try:
            return msgspec.convert(msgspec.to_builtins(base) | given, Options)
        except msgspec.ValidationError as error:
            raise UsageError(f"An option is wrong: {str(error).replace('$.', '')}.") from error


def _listed(given: object) -> Iterable[object]:
    return given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def _absolute(path: object) -> str:
    if not isinstance(path, str | PathLike):
        raise UsageError(f"{path!r} is not one path. Give a text or a Path.")
    if not str(path).strip():
        raise UsageError('A path is empty. For the current folder, give ".".')
    absolute = str(resolved(Path(path)))
    if not is_storable(absolute):
        raise UsageError(f"The path {absolute!a} is not UTF-8, so a session cannot keep it. Rename it.")
    return absolute


def _notebook_file(given: object) -> str:
    path = Path(_absolute(given))
    if path.is_dir() or path.suffix.lower() not in (".md", ".markdown", ".txt", ""):
        raise UsageError(f"A notebook is one Markdown file, and {path} is none. Name a .md file, or none.")
    return str(path)


def is_storable(path: str) -> bool:
    return path.encode(errors="replace").decode() == path
