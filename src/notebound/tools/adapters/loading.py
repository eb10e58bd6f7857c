"""What a name given to `--tool` stands for: an entry in the settings, a file, a module or a repository."""

import hashlib
import importlib
import importlib.util
import inspect
import os
import sys
import sysconfig
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from notebound.base.config.options import Options
from notebound.base.config.settings import Settings
from notebound.errors import UsageError
from notebound.outside.signin.accounts import Account
from notebound.tools.adapters.declared import is_agent, is_langchain_tool
from notebound.tools.adapters.mcp_config import SERVERS, McpServer, configured_servers, servers_in_file
from notebound.tools.adapters.sandboxed import SandboxedTool, is_sandboxed, pinned


def locate(source: str) -> str:
    """The source in a form that means the same from any working directory."""
    if source in _servers() or source in _named():
        return source
    name, member = _split(source)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib raises for an unknown user
    if path.name == "pocket.json" and path.is_file():
        return pinned(str(path.parent))
    if path.suffix in (".py", ".json") and path.is_file():
        return f"{path.resolve()}{member}"
    if not (path / "pocket.json").is_file() and (module := _find_module(name) or _package(path)):
        return module + member
    if source and is_sandboxed(source):
        return pinned(source)
    known = ", ".join([*_named(), *_servers()]) or "none"
    raise UsageError(
        f"There is no tool {source!r}. Give a .py file, a module, a .json file with {SERVERS}, a folder with "
        f"pocket.json, a git URL, or a name from the settings (they have: {known})."
    )


def load(source: str, options: Options) -> object:
    """Something that `as_tools` accepts."""
    if target := _named().get(source):
        if target in _named():
            raise UsageError(f'The setting "tools" leads from {source} to another name. Give a path there.')
        # A relative path must not depend on where the command is run.
        beside = Settings().path.parent / target
        source = str(beside) if Path(_split(str(beside))[0]).exists() else target
    if source in (servers := _servers()):
        return configured_servers({SERVERS: {source: servers[source]}})
    located = locate(source)
    name, member = _split(located)
    if name.endswith(".json"):
        return servers_in_file(Path(name), member[1:])
    if not name.endswith(".py") and not _is_module_name(name):
        return SandboxedTool(located, options)
    try:
        module = _import_file(Path(name)) if name.endswith(".py") else importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise UsageError(f"The tool {name} cannot be loaded: {_described(error, name)}") from error
    return _tools_in(module, name, member[1:])


def account_of(source: str) -> Account:
    """What `notebound login` signs in."""
    if source.startswith(("http://", "https://")) and not is_sandboxed(source):
        named = (
            name
            for name, entry in _servers().items()
            if isinstance(entry, dict) and entry.get("url") == source
        )
        return Account(source, next(named, source))
    match load(source, Options()):
        case [McpServer(url=url) as server] if url:
            return Account(url, server.name)
        case SandboxedTool(account=Account() as account):
            return account
    raise UsageError(f"{source} has no sign-in. Name one MCP server with a url, or a tool with `auth`.")


def _servers() -> dict[str, object]:
    return Settings().get(SERVERS, dict[str, object], {})


def _named() -> dict[str, str]:
    return Settings().get("tools", dict[str, str], {})


def _split(source: str) -> tuple[str, str]:
    """`file.py:name` is one member of a file. The colon stays with the member."""
    name, _, member = source.rpartition(":")
    is_member = member.isidentifier() and (name.endswith(".py") or _is_module_name(name))
    return (name, f":{member}") if is_member or name.endswith(".json") else (source, "")


def _is_module_name(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def _package(path: Path) -> str | None:
    return str(path.resolve() / "__init__.py") if (path / "__init__.py").is_file() else None


def _find_module(name: str) -> str | None:
    """An installed module's name, or any other's file. Nothing is imported to find it."""
    if not _is_module_name(name):
        return None
    top, *inner = name.split(".")
    try:
        spec = importlib.util.find_spec(top) or PathFinder.find_spec(top, [str(Path.cwd())])
    except ValueError:
        return None
    for part in inner:
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations or ())) if spec else None
    if spec is None or spec.origin is None:
        return None
    file = Path(spec.origin).resolve()
    installed = (Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib"))
    return name if file.suffix != ".py" or any(map(file.is_relative_to, installed)) else str(file)


def _import_file(file: Path) -> ModuleType:
    root = file.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    # Last, so that the file can import its neighbours and they cannot stand in for installed modules.
    if str(root) not in sys.path:
        sys.path.append(str(root))
    if root != file.parent:
        dotted = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        module = importlib.import_module(dotted)
        if Path(module.__file__ or "").resolve() != file:
            raise ImportError(f"the name {dotted} is taken by {module.__file__}. Rename the package.")
        return module
    name = f"notebound_tool_{hashlib.sha256(os.fsencode(file)).hexdigest()[:12]}"
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = str(file)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))  # An import would leave a __pycache__.
    return module


def _described(error: BaseException, file: str) -> str:
    import traceback

    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")


def _tools_in(module: ModuleType, name: str, member: str) -> object:
    if member and not hasattr(module, member):
        raise UsageError(f"{name} has nothing called {member}.")
    if member or hasattr(module, "TOOLS"):
        return getattr(module, member or "TOOLS")
    if hasattr(module, "get_tools"):
        return module
    found = {
        id(value): value
        for key, value in vars(module).items()
        if not key.startswith("_") and key != "main" and _is_tool(value, module)
    }
    if not found:
        raise UsageError(f"{name} holds no tool. Define a function with a docstring, or a list called TOOLS.")
    return list(found.values())


def _is_tool(value: object, module: ModuleType) -> bool:
    if inspect.isfunction(value):
        return value.__module__ == module.__name__
    return hasattr(type(value), "get_tools") or is_langchain_tool(value) or is_agent(value)
