"""Write a session as Markdown with footnotes, as one self-contained HTML page, for Word, or as BibTeX."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from notebound.apps.cli.commands.verify import add_session_and_folder, open_session
from notebound.apps.cli.terminal.lines import printable
from notebound.base.config.paths import resolved
from notebound.errors import UsageError, cannot_write


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_session_and_folder(parser)
    parser.add_argument(
        "--output", metavar="FILE", help="a .md, .html, .docx or .bib file (default: Markdown on stdout)"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--style", metavar="CSL", help="of the references: a .csl file or a style's name (default: Harvard)")
    add("--pandoc", action="store_true", help="in Markdown, cite papers as [@key, p. 4]")


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.report.bibliography import DEFAULT_STYLE
    from notebound.apps.report.bibtex import as_bibtex
    from notebound.apps.report.files import ENDINGS, may_replace
    from notebound.apps.report.markdown import as_markdown
    from notebound.apps.report.page import as_html
    from notebound.apps.report.report import Report, build_report
    from notebound.apps.report.word import as_docx
    from notebound.gate import Gate
    from notebound.session.session import NOTES

    transcript, verifier = open_session(arguments)
    style, markdown = arguments.style or DEFAULT_STYLE, partial(as_markdown, pandoc=arguments.pandoc)
    if not arguments.output:
        print(printable(markdown(build_report(transcript, verifier, Path.cwd(), style))), end="")
        return 0
    output = resolved(arguments.output)
    formats: dict[str, Callable[[Report], str]] = {".md": markdown, ".markdown": markdown, ".bib": as_bibtex}
    formats |= {".html": as_html, ".htm": as_html}
    if output.suffix.lower() not in ENDINGS:
        raise UsageError(
            f"Cannot tell which format {output.name} should be. End it with .md, .html, .docx or .bib."
        )
    report = build_report(transcript, verifier, output.parent, style)
    cited = {verifier.path(c.source) for outcome in transcript.outcomes for c in outcome.citations}
    if output in {*cited, transcript.folder / NOTES}:
        raise UsageError(f"{output} is part of this session's evidence. Choose another --output.")
    if not may_replace(output):
        raise UsageError(f"{output} exists, and notebound did not write it. Choose another --output.")
    as_text = formats.get(output.suffix.lower())
    try:
        Gate(write=[output]).replace(output, as_text(report).encode() if as_text else as_docx(report))
    except OSError as error:
        raise cannot_write(output, error, "Choose another --output.") from error
    print(printable(str(output)))
    return 0
