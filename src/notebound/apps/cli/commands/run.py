"""Answer a question, showing the work as it goes.

The answer goes to stdout and the work to stderr. With --continue or --session, a question is a follow-up,
and with no question unfinished work resumes. `run rpc` is a dialect of `rpc`.
"""

import argparse
import gc

from notebound.apps.cli.arguments import add_agent_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION", nargs="?", help="what you want to know")
    add = parser.add_mutually_exclusive_group().add_argument
    add("-p", "--print", action="store_true", help="print the answer alone, and none of the work")
    add("--json", action="store_true", help="print each journal record as it is written")
    parser.add_argument("--keep", action="store_true", help="keep the answer in the notebook")
    add_agent_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.question == "rpc":
        from notebound.apps.cli.commands import rpc

        return rpc.run(arguments, flat=True)

    # The modules live as long as the process, so no collection need look through them.
    gc.disable()
    from notebound.apps.cli.opening import agent_for_turn
    from notebound.apps.cli.terminal.one_turn import Form, run_turn
    from notebound.base.system.streams import reserved_stdout

    gc.freeze()
    gc.enable()
    form: Form = "json" if arguments.json else "alone" if arguments.print else "full"
    with reserved_stdout() as stdout:
        agent = agent_for_turn(arguments)
        return run_turn(
            agent, arguments.question, stdout, fresh=arguments.fresh, form=form, keep=arguments.keep
        )
