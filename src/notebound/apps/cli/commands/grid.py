"""Ask each question of each document, and write a table with a row for each document.

The same command again asks only the cells that are unfinished, or whose document or question has changed.
The exit status is 1 if a cell failed or stopped.
"""

import argparse
import sys

from notebound.apps.cli.arguments import add_document_options
from notebound.apps.cli.batches import add_batch_options, add_table_arguments, write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_document_options(parser, required=True)
    add_batch_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from notebound.answering.neural.meaning import HINT, by_words_alone, is_ready
    from notebound.apps.cli.small_models import fetch_small_models
    from notebound.base.system.streams import can_ask

    if arguments.meaning in (None, "auto"):
        if can_ask():
            fetch_small_models(ask=True)
        if not is_ready("auto"):
            print(by_words_alone("auto") or HINT, file=sys.stderr)
    return write_table(arguments, per_file=True, wide=True)
