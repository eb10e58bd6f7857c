"""Check each claim of a draft against a folder, and show the doubtful ones with their quotes.

The same command again takes up where it stopped, and after an edit asks the models only about what changed.
The exit status is 1 if a claim is contradicted.
"""

import argparse
import sys
from pathlib import Path

from notebound.apps.cli.arguments import add_document_options, amount, count, given_options
from notebound.apps.cli.indexing import list_files
from notebound.apps.cli.terminal.lines import printable, show_progress

_STYLES = {
    "contradicted": "bold red",
    "not_found": "bold yellow",
    "unsure": "bold blue",
    "supported": "green",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("draft", metavar="DRAFT", help="a file in any format that notebound reads")
    add_document_options(parser, required=True)
    add = parser.add_argument_group("result").add_argument
    add("--output", metavar="FILE", help="also write a .docx with comments, or .html, .md or .json")
    add("--json", action="store_true", help="print one JSON object")
    add("--all", action="store_true", help="print the supported claims too")
    add = parser.add_argument_group("judge").add_argument
    add("--judge", metavar="NAME", help="a language model to judge whether quotes support claims")
    add("--max-tokens", metavar="N", type=count, help="stop before the judge uses more tokens")
    add("--max-cost", metavar="AMOUNT", type=amount, help="stop before the judge costs more")


def run(arguments: argparse.Namespace) -> int:
    import json

    from rich.console import Console
    from rich.text import Text

    from notebound.apps.cli.small_models import fetch_small_models
    from notebound.apps.factcheck.files import check_target
    from notebound.apps.factcheck.run import fact_check
    from notebound.apps.factcheck.text import summary
    from notebound.base.system.streams import can_ask

    draft = Path(arguments.draft).expanduser()
    if arguments.output:
        check_target(draft, Path(arguments.output).expanduser())
    if arguments.meaning in (None, "auto") and can_ask():
        fetch_small_models(ask=True)
    checked = fact_check(draft, progress=_progress, **given_options(arguments))
    list_files("left out", checked.skipped, sys.stderr)
    if arguments.json:
        print(json.dumps(checked.as_json()))
    else:
        console = Console(soft_wrap=True)
        for line, verdict in summary(checked, everything=arguments.all):
            console.print(Text(printable(line), _STYLES.get(verdict, "")))
    if arguments.output:
        checked.save(arguments.output)
        print(printable(f"Written to {arguments.output}"), file=sys.stderr)
    return int(checked.counts["contradicted"] > 0)


def _progress(doing: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        show_progress(done, total, doing, "sentences" if doing == "Checking" else "files")
