"""`notebound`: finds the command, and turns errors into messages and exit statuses."""

import argparse
import pkgutil
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from notebound.apps.cli import commands
from notebound.apps.cli.help import group_commands, put_common_flags_first
from notebound.apps.cli.terminal.lines import printable
from notebound.base.system.arguments import typed_arguments
from notebound.base.system.memory import free_less
from notebound.base.system.streams import discard, prepare_streams
from notebound.base.version import __version__
from notebound.errors import NoteboundError, UsageError, command_line, is_disk_full


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """With `only`, no other command's module is imported."""
    parser = argparse.ArgumentParser(
        prog="notebound",
        usage="%(prog)s COMMAND [options]",
        description="notebound answers a question from your documents, with quotes that code has checked.",
        epilog="With no command, notebound opens the chat. notebound COMMAND --help lists its options.",
    )
    parser.add_argument("--version", action="version", version=f"notebound {__version__}")
    subparsers = parser.add_subparsers(
        prog="notebound", metavar="COMMAND", required=True, help=argparse.SUPPRESS
    )
    summaries = {}
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [only] if only in names else names:
        command = import_module(f"{commands.__name__}.{name}")
        summaries[str(name)] = (command.__doc__ or "").split("\n")[0]
        subparser = subparsers.add_parser(str(name), description=command.__doc__, allow_abbrev=False)
        command.add_arguments(subparser)
        put_common_flags_first(subparser)
        subparser.set_defaults(command=command.run)
    group_commands(parser, summaries)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """With no `argv`, this is the program itself."""
    if argv is None:
        free_less("notebound.answering")  # Taking the small models apart costs a tenth of an answer.
    words = typed_arguments() if argv is None else list(argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "chat")

    def command() -> int:
        if " " in words[0]:
            raise UsageError(f"To ask a question: notebound run {command_line(words[0])} --folder DIR")
        arguments, rest = build_parser(words[0]).parse_known_args(words)
        if rest:
            hint = (
                f"See notebound {words[0]} --help"
                if rest[0].startswith("-")
                else "Put double quotes around a text with spaces"
            )
            raise UsageError(f"These arguments are not known: {command_line(*rest)}. {hint}.")
        from notebound.apps.conversation import recent

        recent.upgrade()
        status: int = arguments.command(arguments)
        return status

    return guarded(command)


def guarded(command: Callable[[], int]) -> int:
    """Runs a command. An error, Ctrl-C or a closed pipe gives a message and a status, not a traceback."""
    prepare_streams()
    try:
        try:
            status = command()
        except SystemExit:  # As after --help.
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except NoteboundError as error:
        print(f"notebound: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to continue.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        discard(sys.stdout)
        discard(sys.stderr)
        return 1
    except OSError as error:
        discard(sys.stdout)
        advice = ". Free some space, then run the same command again." if is_disk_full(error) else ""
        print(f"notebound: {printable(str(error))}{advice}", file=sys.stderr)
        return 1
    return status
