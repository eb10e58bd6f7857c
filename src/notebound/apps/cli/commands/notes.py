"""Show a session's notes, or edit them.

The model sees an edit at its next step. A line that you change counts as your own, and no longer as checked.
"""

import argparse
import sys

from notebound.apps.cli.arguments import add_session_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_session_argument(parser)
    parser.add_argument("--edit", action="store_true", help="open notes.md in $VISUAL or $EDITOR")


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.cli.editor import edit_file
    from notebound.apps.cli.terminal.lines import printable
    from notebound.apps.conversation.catalog import chosen_session, read_notes
    from notebound.session.follow import is_running
    from notebound.session.session import NOTES

    folder = chosen_session(arguments.session)
    if arguments.edit:
        if is_running(folder):
            print("The session is running: saving drops the notes that it takes meanwhile.", file=sys.stderr)
        edit_file(folder / NOTES)
    elif notes := read_notes(folder).rstrip():
        print(printable(notes))
    else:
        print("There are no notes yet.", file=sys.stderr)
    return 0
