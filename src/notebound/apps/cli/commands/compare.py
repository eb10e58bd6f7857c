"""Show what changed between two versions of a document.

Changed figures, dates and negations come first. Old words are marked [-so-] and new ones {+so+}.
"""

import argparse

from notebound.apps.cli.terminal.lines import printable

_STYLES = {"same": "", "removed": "red", "added": "green"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW", help="it may be in another format")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--no-ocr", dest="ocr", action="store_false", help="never run tesseract on scans")


def run(arguments: argparse.Namespace) -> int:
    import json

    import msgspec
    from rich.console import Console
    from rich.text import Text

    from notebound.documents.versions.files import compare
    from notebound.documents.versions.text import marked, tally, title

    comparison = compare(arguments.old, arguments.new, ocr=arguments.ocr)
    if arguments.json:
        print(json.dumps(msgspec.to_builtins(comparison)))
        return 0
    console = Console(soft_wrap=True)
    console.print(Text(printable(tally(comparison))))
    for change in comparison.changes:
        words = [(printable(text), _STYLES[kind]) for kind, text in marked(change)]
        console.print(Text.assemble("\n", (printable(title(change)), "bold"), "\n", *words))
    return 0
