"""Write a session as Markdown with footnotes, as one self-contained HTML page, for Word, or as BibTeX."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from notebound.apps.cli.commands.verify import add_session_and_folder, open_session
from notebound.apps.cli.terminal.lines import printable
from notebound.base.config.paths import resolved
from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_session_and_folder(parser)
    parser.add_argument(
        "--output", metavar="FILE", help="a .md, .html, .docx or .bib file (default: Markdown on stdout)"
    )
    parser.add_argument("--notes", action="store_true", help="add the notes, as they are now")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--style", metavar="CSL", help="of the references: a .csl file or a style's name (default: Harvard)")
    add("--pandoc", action="store_true", help="in Markdown, cite papers as [@key, p. 4]")


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.conversation.catalog import read_notes
    from notebound.apps.report.bibliography import DEFAULT_STYLE
    from notebound.apps.report.bibtex import as_bibtex
    from notebound.apps.report.files import write_unless_edited
    from notebound.apps.report.links import relative_to
    from notebound.apps.report.markdown import as_markdown
    from notebound.apps.report.page import as_html
    from notebound.apps.report.report import Report, build_report
    from notebound.apps.report.word import as_docx
    from notebound.session.session import NOTES

    transcript, verifier = open_session(arguments)
    output = resolved(arguments.output) if arguments.output else None
    markdown = partial(as_markdown, pandoc=arguments.pandoc)
    formats: dict[str, Callable[[Report], str | bytes]] = {".md": markdown, ".markdown": markdown}
    formats |= {".html": as_html, ".htm": as_html, ".docx": as_docx, ".bib": as_bibtex}
    if output and output.suffix.lower() not in formats:
        raise UsageError(
            f"Cannot tell which format {output.name} should be. End it with .md, .html, .docx or .bib."
        )
    notes = [*filter(str.strip, read_notes(transcript.folder).splitlines())] if arguments.notes else []
    links = relative_to(output.parent if output else Path.cwd(), verifier.path)
    report = build_report(transcript, verifier, links, arguments.style or DEFAULT_STYLE, notes)
    if not output:
        print(printable(markdown(report)), end="")
        return 0
    if output == transcript.folder / NOTES:
        raise UsageError(f"{output} holds this session's notes. Choose another --output.")
    content = formats[output.suffix.lower()](report)
    write_unless_edited(output, content.encode() if isinstance(content, str) else content)
    print(printable(str(output)))
    return 0
