"""Answer a file of questions, and write a cited table.

The same command again resumes: it asks only what has not been answered. The exit status is 1 if a row
failed, stopped or waits.
"""

import argparse

from notebound.apps.cli.arguments import add_document_options
from notebound.apps.cli.batches import add_batch_options, add_table_arguments, write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument("--per-file", action="store_true", help="ask each question of each document")
    add_document_options(parser, required=True)
    add_batch_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return write_table(arguments, per_file=arguments.per_file)
