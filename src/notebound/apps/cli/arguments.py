"""Options that several commands share."""

import argparse
from contextlib import suppress
from typing import Any

from notebound.base.config.options import EXTERNAL, Options
from notebound.base.config.settings import with_default_model

WORKSPACES = {
    "none": "conversation and your own tools only",
    "project": "the documents in this folder",
    "browser": "the web, through a browser",
    "display": "programs on a private screen (--app)",
    "apps": "the programs that you name, on your screen (--app)",
    "desktop": "your whole screen",
}
_FLAGS = {
    "apps": "--app",
    "collections": "--collection",
    "ocr": "--no-ocr",
    "tools": "--tool",
    "allow_hosts": "--allow-host",
}


def add_agent_options(parser: argparse.ArgumentParser, *, follow_ups: bool = True) -> None:
    """All that `run`, `chat` and `rpc` have in common. Without `follow_ups` their flags are not listed."""

    def listed(text: str) -> str:
        return text if follow_ups else argparse.SUPPRESS

    group = parser.add_argument_group("session")
    add = group.add_argument
    add("--workspace", choices=WORKSPACES, help="where to work; project means --folder, or else this folder")
    add("--app", dest="apps", metavar="PROGRAM", action="append", help="for display and apps (repeatable)")
    add("--output", metavar="DIR", help="keep the session in this folder")
    add("--fresh", action="store_true", help="start again, even if a session could resume")
    add_notebook_option(group)
    add = group.add_mutually_exclusive_group().add_argument if follow_ups else add
    add("--continue", dest="latest", action="store_true", help=listed("go on with the session used last"))
    add("--session", metavar="ID", help=listed("go on with this session, by id or folder"))
    add_document_options(parser, dates=True)
    add_model_options(parser)
    add_tool_options(parser)


def add_session_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "session", metavar="SESSION", nargs="?", help="an id or a folder (default: the session used last)"
    )


def add_document_options(
    parser: argparse.ArgumentParser, *, required: bool = False, dates: bool = False
) -> None:
    group = parser.add_argument_group("documents")
    add = group.add_argument
    add(
        "--folder",
        metavar="DIR",
        action="append",
        required=required,
        help="a folder or a file (repeatable)",
    )
    add("--include", metavar="GLOB", action="append", help="read only the files that match (repeatable)")
    add("--exclude", metavar="GLOB", action="append", help="leave out the files that match (repeatable)")
    add(
        "--collection",
        dest="collections",
        metavar="NAME",
        action="append",
        help="read only this collection of a Zotero folder (repeatable)",
    )
    if dates:
        add("--after", metavar="DATE", help="search only documents of this date or later")
        add("--before", metavar="DATE", help="search only documents dated before this")
    add("--no-ocr", dest="ocr", action="store_false", default=None, help="never run tesseract on scans")
    add_meaning_option(group)


def add_notebook_option(container: argparse._ActionsContainer) -> None:
    container.add_argument(
        "--notebook", metavar="PATH", help="a Markdown file to use as the notebook, or none to do without"
    )


def add_meaning_option(container: argparse._ActionsContainer) -> None:
    container.add_argument(
        "--meaning",
        choices=["auto", "on", "off"],
        help="use the small models (default: auto, if they are set up)",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model and limits")
    add = group.add_mutually_exclusive_group().add_argument
    add("--model", metavar="NAME", help="builtin (default), mock, PROVIDER:NAME, or an entry in the settings")
    add(
        "--agent",
        dest="model",
        metavar="NAME",
        type=EXTERNAL.__add__,
        help="codex, claude or another ACP agent",
    )
    add = group.add_argument
    add("--effort", metavar="LEVEL", help="reasoning effort, such as low, medium or high")
    add("--summary", choices=["code", "model"], help="who writes the summary at a fold (default: code)")
    add("--judge", metavar="NAME", help="a language model to judge whether quotes answer, and support claims")
    add("--token-limit", metavar="N", type=count, help="the most tokens in a request and its reply")
    add("--max-steps", metavar="N", type=count, help="stop after this many steps of this launch")
    add("--max-tokens", metavar="N", type=count, help="stop before this launch uses more tokens")
    add("--max-seconds", metavar="N", type=amount, help="stop this launch after this long")
    add("--max-cost", metavar="AMOUNT", type=amount, help="stop before this launch costs more")


def add_tool_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tools").add_argument

    def switch(flag: str, text: str) -> None:
        add(flag, action="store_true", default=None, help=text)

    def repeatable(flag: str, dest: str, metavar: str, text: str) -> None:
        add(flag, dest=dest, metavar=metavar, action="append", help=f"{text} (repeatable)")

    repeatable(
        "--tool", "tools", "TOOL", "a Python file or module, a name in the settings, a folder or a git URL"
    )
    repeatable("--tool-network", "tool_network", "NAME", "give this sandboxed tool the network")
    switch("--web", "search and fetch the web")
    switch("--scholar", "search the scholarly literature, and read open-access papers")
    repeatable("--allow-host", "allow_hosts", "HOST", "fetch only from this host, even a private one")
    switch("--shell", "run a few read-only commands")
    repeatable("--allow-write", "allow_write", "DIR", "let the model write files in this folder")
    switch("--data", "parse JSON and compute statistics")
    switch("--ask-user", "let the model ask you questions")
    switch("--code", "let the model work by writing Python, run in a sandbox")
    switch("--agents", "let the model hand sub-questions to sub-agents")


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that the user gave, as keyword arguments for `Agent`."""
    values = {name: getattr(arguments, name, None) for name in Options.__struct_fields__}
    return {name: value for name, value in values.items() if value is not None}


def session_options(arguments: argparse.Namespace) -> Options:
    """For a command that starts sessions of its own."""
    return Options().updated(**with_default_model(given_options(arguments)))


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text!r}")
    return int(text)


def amount(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"give a number above 0, not {text!r}")


def flag_of(option: str) -> str:
    return _FLAGS.get(option, f"--{option.replace('_', '-')}")
