"""Print the sentences that best match some words or a question, each with its place."""

import argparse
import sys
import textwrap

from notebound.apps.cli.arguments import add_document_options
from notebound.apps.cli.indexing import embedding_progress, list_files, refreshed_library
from notebound.apps.cli.terminal.lines import one_line, printable
from notebound.documents.dating.period import between
from notebound.errors import NoteboundError, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORDS", nargs="+", help="plain words; there is no query syntax")
    add_document_options(parser, required=True, dates=True)


def run(arguments: argparse.Namespace) -> int:
    from notebound.answering.neural.meaning import by_words_alone
    from notebound.answering.pipeline import Pipeline
    from notebound.answering.process import PROCESS

    query = " ".join(arguments.words)
    if not query.strip():
        raise UsageError("There is nothing to search for. Give some words or a question.")
    period = between(arguments.after, arguments.before)
    meaning = PROCESS.meaning(arguments.meaning or "auto")
    if caveat := by_words_alone(arguments.meaning or "auto"):
        print(caveat, file=sys.stderr)
    library = refreshed_library(arguments)
    list_files("skipped", library.skipped(), sys.stderr)
    list_files("partly read", library.warnings(), sys.stderr)
    if not library.files():
        raise NoteboundError("There are no documents to search. Check --folder, --include and --exclude.")
    findings = Pipeline(library, meaning, progress=embedding_progress).answer(query, period=period)
    if findings.scope:
        print(one_line(f"Looked only in: {', '.join(findings.scope)}"), file=sys.stderr)
    if findings.found and not findings.sure:
        print(printable(" ".join(["No sure answer.", *findings.doubts, "The closest:"])), file=sys.stderr)
    if not findings.found:
        print("No good match." + " The nearest:" * bool(findings.evidence), file=sys.stderr)
    for number, evidence in enumerate(findings.evidence):
        headers = [evidence.place.headers] if evidence.place.headers not in evidence.quote else []
        print("\n" * bool(number) + one_line(f"{evidence.source}, {evidence.place}"))
        print(textwrap.indent(printable("\n".join([*headers, evidence.quote])), "    "))
    return 0 if findings.found else 1
