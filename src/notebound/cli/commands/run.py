"""Answer a question from a folder of documents."""

import argparse
import sys

from notebound.cli.arguments import add_document_options, add_model_options, add_tool_options, given_options
from notebound.cli.plain import describe, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="?")
    parser.add_argument("--output", metavar="DIR", help="keep the session in this folder")
    parser.add_argument("--fresh", action="store_true", help="start again, even if a session could resume")
    parser.add_argument("--session", metavar="ID", help="go on with this session, by id or folder")
    parser.add_argument("-p", "--print", action="store_true", help="print the answer alone")
    add_document_options(parser)
    add_model_options(parser)
    add_tool_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from notebound.api import Agent
    from notebound.tools.requests import decline

    options = given_options(arguments)
    options["ask"] = decline
    agent = (
        Agent.open(arguments.session, **options)
        if arguments.session
        else Agent(output=arguments.output, **options)
    )
    if not arguments.print:
        agent.subscribe(lambda record: sys.stderr.writelines(f"{line}\n" for line in describe(record)))
    answer = agent.run(arguments.question, fresh=arguments.fresh)
    print(printable(answer.text))
    return 0 if answer.status == "answered" else 1
