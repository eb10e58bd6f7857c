"""Write sessions as Markdown with footnotes, as one self-contained HTML page, for Word, or as BibTeX."""

import argparse
from pathlib import Path

from notebound.apps.cli.commands.verify import add_moved_folder, open_session
from notebound.apps.cli.terminal.lines import printable
from notebound.base.config.paths import resolved
from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sessions", metavar="SESSION", nargs="*", help="ids or folders (default: the session used last)"
    )
    add_moved_folder(parser)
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
    from notebound.apps.report.formats import write_report
    from notebound.apps.report.links import relative_to
    from notebound.apps.report.markdown import as_markdown
    from notebound.apps.report.report import Section, report_of, sections_of
    from notebound.session.session import NOTES

    opened = [open_session(name, arguments.folder) for name in dict.fromkeys(arguments.sessions or [None])]
    output = resolved(arguments.output) if arguments.output else None
    sections: list[Section] = []
    notes: list[str] = []
    for transcript, verifier in opened:
        if output == transcript.folder / NOTES:
            raise UsageError(f"{output} holds this session's notes. Choose another --output.")
        links = relative_to(output.parent if output else Path.cwd(), verifier.path)
        sections += sections_of(transcript, verifier, links, sum(len(each.footnotes) for each in sections))
        notes += filter(str.strip, read_notes(transcript.folder).splitlines()) if arguments.notes else ()
    report = report_of([each for each, _ in opened], sections, arguments.style or DEFAULT_STYLE, notes)
    if output:
        write_report(output, report, pandoc=arguments.pandoc)
        print(printable(str(output)))
    else:
        print(printable(as_markdown(report, pandoc=arguments.pandoc)), end="")
    return 0
