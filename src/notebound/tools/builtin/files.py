"""Listing and reading documents, a page at a time."""

import re
from itertools import takewhile

from msgspec import Struct

from notebound.answering.survey.key_sentences import key_sentence as find_key_sentence
from notebound.context.tokens import MOST_CHARS_A_TOKEN, count_up_to, fit
from notebound.documents.library import Document
from notebound.documents.text.stretches import line_span, page_span, section_span
from notebound.session.values import Shown
from notebound.tools.builtin.paths import open_document, period_in_force, sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

PAGE_MARK = re.compile(r"\[page \d+\]\n")
_MOST_NAMES = 200


class Listing(Struct, frozen=True):
    files: list[str]
    documents: int
    """In the whole folder."""
    listed_before: int
    """How many of `files`, from the first, an earlier page named too."""


class Page(Struct, frozen=True):
    source: str
    start: int
    end: int
    length: int
    """Where the stretch that was asked for ends."""
    key_sentence: str = ""


def list_files(
    run_context: RunContext,
    path: str = "",
    unnoted: bool = False,
    offset: int = 0,
    *,
    after: str = "",
    before: str = "",
) -> Output:
    """List the documents. unnoted: only those with no note yet."""
    resources = run_context.resources
    state = resources.session.state
    everything = resources.current_library(seconds=0).files()
    names = sources_in_scope(run_context, path, period_in_force(resources, after, before))
    if unnoted:
        # Read twice and still unnoted, a file has nothing that can be noted. Offering it would never end.
        names = [
            name for name in names if name not in state.notes.noted_sources and state.turn.reads[name] < 2
        ]

    entries = resources.library.entries()

    def line(name: str) -> str:
        date = "".join(entries[name].dates[:1])
        return name if date in name or not resources.traits.prompted else f"{name} ({date})"

    page: list[str] = []
    room = run_context.allowance // 2  # The other half is for a note of this page.
    for name in names[max(offset, 0) :][:_MOST_NAMES]:
        room -= run_context.count(line(name)) + 2
        if room < 0 and page:
            break
        page.append(name)
    known = len(list(takewhile(lambda name: name in state.turn.leads or state.turn.reads[name], page)))
    heading = f"{len(names)} of {len(everything)} documents" + (" have no note" if unnoted else "")
    lines = [heading + (f"; the first {known} here were listed before:" if known else ":"), *map(line, page)]
    if (end := max(offset, 0) + len(page)) < len(names):
        lines.append(f"[More: offset={end}]")
    return Output("\n".join(lines), Listing(page, len(everything), known), leads=tuple(page))


def read_file(
    run_context: RunContext,
    path: str,
    offset: int = 0,
    line: int | str = 0,
    page: int | str = 0,
    section: str = "",
    *,
    key_sentence: bool = False,
) -> Output:
    """Read a document, or only a page, pages or lines such as "3-5", or a section."""
    source, document = open_document(run_context, path)
    text, count = document.text, run_context.count
    start, stop = _stretch(document, offset, str(line or ""), str(page or ""), section)
    sentence = ""
    if key_sentence:
        first, last = find_key_sentence(run_context.resources.library, source)
        sentence = fit(text[first:last], run_context.allowance // 4, count).strip()

    heading = f"{source}, from {document.place(start)}:\n"
    end = min(stop, start + run_context.allowance * MOST_CHARS_A_TOKEN)  # More than this cannot fit.
    body, footer, room = _with_page_marks(document, start, end), "", run_context.allowance - 2
    # Counted with its heading, this is the very text that the context counts next, which is remembered.
    if end < stop or count_up_to(heading + body, room, count) > room or sentence not in body:
        footer = f"\n[Most telling sentence: {sentence}]" if sentence else ""
        fitted = fit(body, room - count(heading) - count(footer) - 24, count)
        end = start + max(len(PAGE_MARK.sub("", re.sub(r"\[page ?\d*\]?\Z", "", fitted))), 1)
        end = min(end, stop)
        body = _with_page_marks(document, start, end)
    if end < stop:
        footer += f"\n[More: offset={end} of {stop}]"
    data, shown = Page(source, start, end, stop, sentence), (_shown(source, document, start, end),)
    return Output(heading + body + footer, data, read=(source,), shown=shown)


def _stretch(document: Document, offset: int, line: str, page: str, section: str) -> tuple[int, int]:
    """An offset reads on from there, to the end of the stretch that is named with it."""
    start, stop = 0, len(document.text)
    if section.strip():
        start, stop = section_span(document, section)
    elif line.strip() not in ("", "0", "1"):
        start, stop = line_span(document, line)
    elif page.strip("0 "):
        start, stop = page_span(document, page)
    if offset >= max(len(document.text), 1):
        raise ToolFailure(f"That is past the end: the document has {len(document.text)} characters.")
    if offset >= stop > 0:
        return offset, len(document.text)
    return max(offset, start), stop


def _with_page_marks(document: Document, start: int, end: int) -> str:
    pieces = []
    for part in document.parts:
        if part.page and start < part.start < end:
            pieces += [document.text[start : part.start], f"[page {part.page}]\n"]
            start = part.start
    return "".join([*pieces, document.text[start:end]])


def _shown(source: str, document: Document, start: int, end: int) -> Shown:
    first, last = document.place(start), document.place(max(end - 1, start))
    kind, low, high = ("page", first.page, last.page) if first.page else ("line", first.line, last.line)
    label = f"{kind} {low}" if low == high else f"{kind}s {low}-{high}"
    return Shown(source, first.line, last.line, "" if (start, end) == (0, len(document.text)) else label)
