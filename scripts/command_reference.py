"""Writes docs/commands.md from the command line's parser. With --check, fails if the page is stale."""

import argparse
import sys
from pathlib import Path

from notebound.apps.cli.main import build_parser

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

<!-- Written by scripts/command_reference.py. Change the commands' own help, then run that. -->

`notebound` with no command opens the chat. [The terminal](terminal.md) shows the commands in use.
"""


def reference() -> str:
    """Built from the options' own fields, since argparse lays out its help differently in each Python."""
    (commands,) = (a.choices for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    index = ["| Command | Purpose |", "|---|---|"]
    sections = []
    listed: dict[str, str] = {}
    for name, parser in commands.items():
        description = (parser.description or "").strip()
        index.append(f"| [`{name}`](#notebound-{name}) | {description.splitlines()[0]} |")
    # `run` comes first, so that the options which others share with it are listed there.
    for name in sorted(commands, key=lambda name: name != "run"):
        parser = commands[name]
        sections += [f"## notebound {name}", (parser.description or "").strip()]
        for title, rows in _tables(parser).items():
            first = listed.setdefault(rows, name)
            if first != name and title != "Argument":
                sections.append(f"{title}: as for [`{first}`](#notebound-{first}).")
            else:
                sections.append(f"| {title} | Meaning |\n|---|---|\n{rows}")
    return "\n\n".join([OPENING.strip(), "\n".join(index), *sections]) + "\n"


def _tables(parser: argparse.ArgumentParser) -> dict[str, str]:
    tables: dict[str, list[str]] = {}
    for group in parser._action_groups:
        own = group in (parser._positionals, parser._optionals)
        for action in group._group_actions:
            if action.dest != "help" and action.help != argparse.SUPPRESS:
                title = (
                    "Argument" if own or group.title == "common options" else str(group.title).capitalize()
                )
                tables.setdefault(title, []).append(_row(action))
    return {title: "\n".join(rows) for title, rows in tables.items()}


def _row(action: argparse.Action) -> str:
    value = "|".join(map(str, action.choices)) if action.choices else action.metavar or action.dest.upper()
    value = {"?": f"[{value}]", "*": f"[{value} ...]", "+": f"{value} ..."}.get(str(action.nargs), value)
    form = " ".join([", ".join(action.option_strings), "" if action.nargs == 0 else str(value)]).strip()
    cells = [f"`{form}`", (action.help or "") % vars(action) + " (required)" * _required(action)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _required(action: argparse.Action) -> bool:
    return action.required and bool(action.option_strings)


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(reference(), "utf-8", newline="\n")
    elif PAGE.read_text("utf-8") != reference():
        sys.exit("docs/commands.md is stale. Run: python scripts/command_reference.py")
