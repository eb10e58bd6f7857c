"""Show exactly what the model saw at a step, built again from the journal."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from notebound.apps.cli.arguments import add_session_argument
from notebound.errors import UsageError
from notebound.session.events import ModelReply

if TYPE_CHECKING:
    from notebound.context.view import Context


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_session_argument(parser)
    parser.add_argument("--step", metavar="N", type=int, help="the step's number (default: the last)")
    parser.add_argument("--json", action="store_true", help="print the context as one JSON object")


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.cli.terminal.lines import printable
    from notebound.apps.conversation.catalog import chosen_session
    from notebound.base.system.streams import write_json

    context, reply = _context_at(chosen_session(arguments.session), arguments.step)
    if arguments.json:
        write_json(sys.stdout, context)
    else:
        print(printable(str(context)), flush=True)
    size = f"{reply.context_tokens:,} of {context.limit:,} tokens"
    print(f"Step {reply.step}: {size}, with the room for the reply.", file=sys.stderr)
    if context.estimate != reply.estimate:
        print(
            f"This is not exactly what was sent: it counts {context.estimate:,} tokens, and the journal says "
            f"{reply.estimate:,}. The session had its own context policy, version or tokenizer.",
            file=sys.stderr,
        )
    return 0


def _context_at(folder: Path, step: int | None) -> tuple["Context", ModelReply]:
    from notebound.context.window import Window
    from notebound.session.journal import JournalReader
    from notebound.session.session import JOURNAL
    from notebound.session.state import State
    from notebound.session.store import read_state

    steps = read_state(folder).steps
    state = State()
    for record in JournalReader(folder / JOURNAL):
        if isinstance(record.data, ModelReply) and record.data.step == (steps if step is None else step):
            return Window(state).build(), record.data
        state.apply(record.data)
    raise UsageError(f"Give a --step from 1 to {steps}." if steps else "This session has taken no step yet.")
