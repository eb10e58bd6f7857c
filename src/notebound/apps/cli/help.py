"""The order of `--help`: what most people need comes first, and the rest follows in groups.

argparse lists things as they were added, and has no public way to regroup them.
"""

import argparse

COMMON_FLAGS = ("--folder", "--model", "--output", "--continue", "--web")
COMMAND_GROUPS = {
    "common commands": ("run", "app", "chat", "grid", "factcheck", "notebook", "report", "setup"),
    "documents": ("search", "read", "compare", "index", "cache"),
    "sessions": ("sessions", "notes", "verify", "replay", "context"),
    "models and settings": ("check", "set", "login"),
}
"""A command that is not named here is listed after them."""


def group_commands(parser: argparse.ArgumentParser, summaries: dict[str, str]) -> None:
    named = {name for names in COMMAND_GROUPS.values() for name in names}
    others = tuple(name for name in summaries if name not in named)
    for title, names in {**COMMAND_GROUPS, "other commands": others}.items():
        parser.add_argument_group(title)._group_actions += [
            argparse.Action([], name, help=summaries[name]) for name in names if name in summaries
        ]
    parser._action_groups.sort(key=lambda group: group is parser._optionals)


def put_common_flags_first(parser: argparse.ArgumentParser) -> None:
    """Also shortens the usage line to what must be given. A command with no groups is short already."""
    groups = parser._action_groups[1:]
    if len(groups) == 1:
        return
    common = parser.add_argument_group("common options")
    for flag in COMMON_FLAGS:
        for group in groups:
            for action in [action for action in group._group_actions if flag in action.option_strings]:
                group._group_actions.remove(action)
                common._group_actions.append(action)
    parser._action_groups = [parser._positionals, common, *groups]
    needed = [_form(action) for action in parser._actions if action.required or not action.option_strings]
    parser.usage = " ".join(["%(prog)s", *needed, "[options]"])


def _form(action: argparse.Action) -> str:
    words = " ".join([*action.option_strings[:1], str(action.metavar)])
    return {"?": f"[{words}]", "*": f"[{words} ...]", "+": f"{words} ..."}.get(str(action.nargs), words)
