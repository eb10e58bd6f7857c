"""Options that several commands share."""

import argparse
from typing import Any

from notebound.options import Options


def add_document_options(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    group = parser.add_argument_group("documents")
    add = group.add_argument
    add("--folder", metavar="DIR", required=required, help="the folder of documents, or one file")
    add("--include", metavar="GLOB", action="append", help="read only the files that match (repeatable)")
    add("--exclude", metavar="GLOB", action="append", help="leave out the files that match (repeatable)")
    add("--no-ocr", dest="ocr", action="store_false", default=None, help="never run tesseract on scans")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model and limits").add_argument
    add("--model", metavar="NAME", help="builtin (default), mock, PROVIDER:NAME, or an entry in the settings")
    add("--effort", metavar="LEVEL", help="reasoning effort, such as low, medium or high")
    add("--summary", choices=["code", "model"], help="who writes the summary at a fold (default: code)")
    add("--token-limit", metavar="N", type=int, help="the most tokens in a request and its reply")
    add("--max-steps", metavar="N", type=int, help="stop after this many steps of this launch")
    add("--max-tokens", metavar="N", type=int, help="stop before this launch uses more tokens")
    add("--max-seconds", metavar="N", type=float, help="stop this launch after this long")
    add("--max-cost", metavar="AMOUNT", type=float, help="stop before this launch costs more")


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
