"""Writes a report in the format that its file's ending names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from notebound.apps.report.bibtex import as_bibtex
from notebound.apps.report.files import write_unless_edited
from notebound.apps.report.markdown import as_markdown
from notebound.apps.report.page import as_html
from notebound.apps.report.report import Report
from notebound.apps.report.word import as_docx
from notebound.errors import UsageError

Writer = Callable[[Report], str | bytes]
FORMATS: dict[str, Writer] = {
    ".docx": as_docx,
    ".html": as_html,
    ".md": as_markdown,
    ".bib": as_bibtex,
}


def write_report(output: Path, report: Report, *, pandoc: bool = False) -> None:
    markdown = partial(as_markdown, pandoc=pandoc)
    formats: dict[str, Writer] = FORMATS | {".md": markdown, ".markdown": markdown, ".htm": as_html}
    if output.suffix.lower() not in formats:
        raise UsageError(
            f"Cannot tell which format {output.name} should be. End it with .md, .html, .docx or .bib."
        )
    content = formats[output.suffix.lower()](report)
    write_unless_edited(output, content.encode() if isinstance(content, str) else content)
