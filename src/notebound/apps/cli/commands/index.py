"""Bring a folder's index up to date, and list what is left out of it.

Every question does this by itself. This command also tries again the files that could not be read before, and
with the small models it embeds every document, where a question embeds only what it needs.
"""

import argparse
import sys

from notebound.answering.process import PROCESS
from notebound.apps.cli.arguments import add_document_options
from notebound.apps.cli.indexing import embedding_progress, list_files, refreshed_library


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_document_options(parser, required=True)


def run(arguments: argparse.Namespace) -> int:
    meaning = PROCESS.meaning(arguments.meaning or "auto")
    library = refreshed_library(arguments, retry=True)
    groups = {"ignored": library.ignored(), "skipped": library.skipped(), "partly read": library.warnings()}
    for label, files in groups.items():
        list_files(label, files, sys.stdout)
    if meaning:
        from notebound.answering.retrieve.meaning import embed_all

        embed_all(library, meaning, embedding_progress)
    indexed, passages = len(library.files()), library.passage_count()
    summary = f"Indexed {_count(indexed, 'file')} as {_count(passages, 'passage')}"
    others = [f"{len(files):,} {label}" for label, files in groups.items() if files]
    print(f"{summary}; {', '.join(others)}." if others else f"{summary}.")
    return 0 if indexed else 1


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
