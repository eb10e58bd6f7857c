"""Show a session again, with no model call: questions, steps, decisions, each fold's summary and answers."""

import argparse
import sys
from typing import TYPE_CHECKING

from notebound.apps.cli.arguments import add_session_argument
from notebound.apps.cli.terminal.lines import indented, request_text, usage_text
from notebound.session import events as e

if TYPE_CHECKING:
    from notebound.apps.cli.terminal.view import View


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_session_argument(parser)
    parser.add_argument("--follow", action="store_true", help="keep showing a running session until it ends")
    parser.add_argument("--json", action="store_true", help="print the journal's records")


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.cli.terminal.views import view_on
    from notebound.apps.conversation.catalog import chosen_session
    from notebound.base.system.streams import write_json
    from notebound.session.follow import follow
    from notebound.session.journal import JournalReader
    from notebound.session.session import JOURNAL

    folder = chosen_session(arguments.session)
    view = view_on(sys.stdout)
    for record in follow(folder) if arguments.follow else JournalReader(folder / JOURNAL):
        if arguments.json:
            write_json(sys.stdout, record)
        else:
            view.show(record)
            _show_the_rest(view, record.data)
    return 0


def _show_the_rest(view: "View", event: e.Event) -> None:
    """What a live run shows in other ways, or leaves out."""
    match event:
        case e.Start() | e.TurnStart():
            view.say(("\n" if isinstance(event, e.TurnStart) else "") + f"> {event.question}", "bold cyan")
        case e.Compacted():
            view.say("\n".join(indented(event.summary)), "dim")
        case e.Asked():
            view.say(request_text(event), "yellow")
        case e.Decision():
            verdict = f"approved ({event.remember})" if event.approved else f"declined. {event.reason}"
            view.say(f"     {event.request_id}: {'; '.join(event.values.values()) or verdict}", "cyan")
        case e.TurnResult():
            view.answer(f"\n{event.text}\n")
            view.say(usage_text(event.usage), "dim")
