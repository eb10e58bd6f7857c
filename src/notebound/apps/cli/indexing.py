"""Brings a folder's index up to date for the commands that need no session."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from notebound.apps.cli.terminal.lines import one_line, show_progress

if TYPE_CHECKING:
    from notebound.documents.library import Library, SkippedFile


def refreshed_library(arguments: argparse.Namespace, *, retry: bool = False) -> "Library":
    from notebound.documents.library import Library

    library = Library(
        list(map(Path, arguments.folder)),
        include=arguments.include or (),
        exclude=arguments.exclude or (),
        collections=arguments.collections or (),
        ocr=arguments.ocr is not False,
    )
    library.refresh(show_progress if sys.stderr.isatty() else None, retry=retry)
    for warning in library.unmatched():
        print(one_line(warning), file=sys.stderr)
    return library


def embedding_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        show_progress(done, total, "Embedding")


def list_files(label: str, files: Iterable["SkippedFile"], stream: TextIO) -> None:
    for file in files:
        print(one_line(f"{label} {file.source}: {file.reason}"), file=stream)
