"""List sessions, or delete some.

The session used last comes first. Deleting removes a session's own files and names what it keeps. A running
session is never deleted.
"""

import argparse
import sys

from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "delete"], help="what to do (default: list)")
    parser.add_argument("sessions", metavar="SESSION", nargs="*", help="the ids or folders to delete")
    parser.add_argument("--json", action="store_true", help="list one JSON object a line")


def run(arguments: argparse.Namespace) -> int:
    if (arguments.action == "delete") != bool(arguments.sessions):
        raise UsageError("To delete sessions, name them: notebound sessions delete ID")
    if arguments.action == "delete":
        _delete(arguments.sessions)
    else:
        _list(as_json=arguments.json)
    return 0


def _delete(names: list[str]) -> None:
    from notebound.apps.cli.terminal.lines import printable
    from notebound.apps.conversation.catalog import delete
    from notebound.session.store import find_session, session_name

    for folder in dict.fromkeys(map(find_session, names)):
        kept = delete(folder)
        print(printable("\nKept ".join([f"Deleted the session {session_name(folder)}", *kept])))


def _list(*, as_json: bool) -> None:
    import shutil

    from notebound.apps.cli.terminal.lines import printable
    from notebound.apps.conversation.catalog import known_sessions, summarise
    from notebound.base.system.streams import write_json

    if not (folders := known_sessions()):
        print("There are no sessions yet.", file=sys.stderr)
    for session in map(summarise, folders):
        if as_json:
            write_json(sys.stdout, session)
            continue
        status = "not sure" if session.status == "answered" and not session.sure else session.status
        start = f"{session.id:<26}  {session.updated:%b %d %H:%M}  {status:<11} "
        question = " ".join(session.question.split())
        room = max(shutil.get_terminal_size().columns - len(start), 20) if sys.stdout.isatty() else 200
        print(printable(start + (question if len(question) <= room else f"{question[: room - 3]}...")))
