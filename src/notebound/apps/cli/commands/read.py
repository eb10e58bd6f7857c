"""Print the text of a file as the agent sees it: all of it, some pages, a section or its outline."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from notebound.apps.cli.terminal.lines import one_line, printable
from notebound.errors import NoteboundError, UsageError

if TYPE_CHECKING:
    from notebound.documents.text.document import Document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--page", metavar="N[-M]", help="only this page, or these pages")
    part.add_argument(
        "--section", metavar="NAME", help="only this section with its sub-clauses: 7.2, or Leave"
    )
    part.add_argument("--outline", action="store_true", help="the sections and clauses, with their places")
    parser.add_argument("--no-ocr", dest="ocr", action="store_false", help="never run tesseract on scans")


def run(arguments: argparse.Namespace) -> int:
    from notebound.documents.library import Library, Unreadable

    library = Library(None, ocr=arguments.ocr)
    library.attach(arguments.file, "file")
    try:
        document = library.document("file")
    except Unreadable as reason:
        raise NoteboundError(f"skipped {arguments.file}: {reason}") from reason
    print(printable(_asked_for(document, arguments)).removesuffix("\n"))
    for warning in document.warnings:
        print(one_line(f"partly read {arguments.file}: {warning}"), file=sys.stderr)
    return 0


def _asked_for(document: "Document", arguments: argparse.Namespace) -> str:
    from notebound.documents.dating.dates import Dates
    from notebound.documents.text.sections import find_sections
    from notebound.documents.text.stretches import NoSuchStretch, page_span, section_span

    try:
        if arguments.page is not None:
            spans = [page_span(document, arguments.page)]
        elif arguments.section is not None:
            spans = [(section.start, section.end) for section in find_sections(document, arguments.section)]
            spans = spans or [section_span(document, arguments.section)]
        else:
            return (
                _outline(document, Dates(arguments.file.as_posix(), document).own)
                if arguments.outline
                else _with_sheet_names(document)
            )
    except NoSuchStretch as reason:
        raise UsageError(str(reason).replace("The outline", "--outline")) from reason
    return "\n\n".join(document.text[start:end].strip("\n") for start, end in spans)


def _with_sheet_names(document: "Document") -> str:
    """A workbook is cited by sheet and row, so these lines shift no place."""
    text = document.text
    for part in reversed(document.parts):
        if part.label.startswith("sheet ") and (table := document.table_at(part.start)) and table.rows:
            text = f"{text[: part.start]}[{part.label}]\n{text[part.start :]}"
    return text


def _outline(document: "Document", date: str) -> str:
    from notebound.documents.text.sections import outline

    facts = {
        "Title": document.title,
        "Date": date,
        "Authors": "; ".join(document.authors),
        "Parties": "; ".join(document.parties),
    }
    sections = outline(document)
    levels = sorted({section.level for section in sections})
    lines = [f"{'  ' * levels.index(s.level)}{s.name} ({document.place(s.start)})" for s in sections]
    lines = lines or [part.label for part in document.parts if not part.page] or ["No sections were found."]
    about = "\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact)
    return "\n\n".join(filter(None, [about, "\n".join(lines)]))
