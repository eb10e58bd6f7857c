"""Finding one's way in long documents: exact patterns, outlines, and pictures of pages."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from time import monotonic

from notebound.context.tokens import shortened
from notebound.documents.dating.dates import beside, dates_of
from notebound.documents.dating.period import Period
from notebound.documents.library import Document, Unreadable
from notebound.documents.text.sections import outline as sections_of
from notebound.documents.text.sentences import split_sentences
from notebound.session.values import Image, Shown
from notebound.tools.builtin.paths import as_searched, open_document, period_in_force, sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_AROUND = 200
_MOST_HITS = 40
_SECONDS_TO_DRAW = 60
_SECONDS = 10
"""For matching in one document. A pattern such as (a+)+$ would never end."""


def grep(
    run_context: RunContext,
    pattern: str,
    path: str = "",
    offset: int = 0,
    *,
    after: str = "",
    before: str = "",
) -> Output:
    """Find every line with a regex, in any case. path: a file, folder or glob."""
    if not pattern.strip():
        raise ToolFailure("The pattern is empty. Give the words to find, or a regex.")
    resources = run_context.resources
    resources.current_library()
    period = period_in_force(resources, after, before)
    searched = sources_in_scope(run_context, path, period)
    offset, room = max(offset, 0), run_context.allowance - 20
    lines: list[str] = []
    shown: list[Shown] = []
    for source, document, (start, end) in islice(
        _matches(run_context, pattern, searched, period), offset, None
    ):
        place = document.place(start)
        columns = f" (columns: {place.headers})" if place.headers else ""
        dated = beside(source, dates_of(source, document).at(start))
        line = f"{source}, {place}{dated}: {_excerpt(document.text, start, end)}{columns}"
        line = line if lines else shortened(line, room - 1, run_context.count)
        room -= run_context.count(line) + 1
        if room < 0 or len(lines) == _MOST_HITS:
            lines.append(f"[More: offset={offset + len(lines)}]")
            searched = searched[: searched.index(source)]
            break
        lines.append(line)
        shown.append(Shown(source, place.line, place.line))
    sources = tuple(dict.fromkeys(hit.source for hit in shown))
    return Output(
        "\n".join(lines) or "No line matches.",
        read=sources,
        shown=tuple(shown),
        searched=as_searched(resources, searched),
    )


def outline(run_context: RunContext, path: str) -> str:
    """List a document's sections and pages."""
    source, document = open_document(run_context, path)
    pages = max((part.page or 0 for part in document.parts), default=0)
    size = f"{pages} pages" if pages else f"{len(document.text.splitlines())} lines"
    entries = [(s.level, s.name, s.start) for s in sections_of(document, clauses=not document.headings)]
    entries = entries or [(1, part.label, part.start) for part in document.parts if not part.page]
    if not entries:
        return f"{source}, {size}. It has no headings: use search or grep."
    levels = sorted({level for level, _, _ in entries})
    lines = [
        (level, f"{'  ' * levels.index(level)}{' '.join(name.split())[:100]} ({document.place(start)})")
        for level, name, start in entries
    ]
    # The deepest levels go first. What is still too long is paged like any result.
    sizes = [(level, run_context.count(line) + 1) for level, line in lines]
    fits = (
        top for top in levels if sum(n for level, n in sizes if level <= top) < run_context.allowance - 40
    )
    deepest = max(fits, default=levels[min(1, len(levels) - 1)])
    omitted = " Deeper sections are left out." if deepest < levels[-1] else ""
    return "\n".join([f"{source}, {size}.{omitted}", *(line for level, line in lines if level <= deepest)])


def view_page(run_context: RunContext, path: str, page: int = 1) -> Output:
    """See a PDF's page or an image, as for a chart. Note what only it shows with its source and no quote."""
    from notebound.base.system.workers import Workers
    from notebound.documents.readers.pictures import picture_of_file

    resources = run_context.resources
    if not resources.traits.images:
        raise ToolFailure("This model is not given images. Use read_file.")
    try:
        source = resources.sources.relative(path)
        file = resources.library.file(source)
        with closing(Workers(_SECONDS_TO_DRAW)) as workers:  # Drawing a damaged page can crash.
            drawn = workers.run(picture_of_file, file, page, run_context.allowance - 60)
    except Unreadable as reason:
        drawn = str(reason)
    if isinstance(drawn, str):
        raise ToolFailure(f"{path} cannot be shown: {drawn}.")
    return Output(f"{source}, page {page}", read=(source,), images=(Image(*drawn, source, page),))


def _matches(
    run_context: RunContext, pattern: str, sources: list[str], period: Period
) -> Iterator[tuple[str, Document, tuple[int, int]]]:
    """The first match on each line."""
    import regex

    if "[" not in pattern:  # Words are found across the end of a line.
        pattern = re.sub(r"(?<=\w) (?=\w)", r"\\s+", pattern)
    try:
        compiled = regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    except regex.error as error:
        raise ToolFailure(
            f"That is no regex: {error}. Put \\ before a sign that is meant as it is."
        ) from error
    for source in sources:
        try:
            document = run_context.resources.library.document(source)
        except Unreadable:
            continue
        position, deadline = 0, monotonic() + _SECONDS
        while position < len(document.text):
            try:
                found = compiled.search(document.text, position, timeout=max(deadline - monotonic(), 0.01))
            except TimeoutError:
                raise ToolFailure(f"The pattern takes too long on {source}. Make it simpler.") from None
            if found is None:
                break
            if not period or dates_of(source, document).is_in(period, found.start()):
                yield source, document, found.span()
            position = document.text.find("\n", max(found.end() - 1, found.start())) + 1 or len(document.text)


def _excerpt(text: str, start: int, end: int) -> str:
    """The sentences of the match, without the far ends of a long one."""
    end, first = min(end, start + 2 * _AROUND), max(start - _AROUND, 0)
    around = split_sentences(text, first, min(end + _AROUND, len(text)))
    held = [(a, b) for a, b in around if a <= end and start < b and (a < end or start == end)] or [
        (start, end)
    ]
    before, after = text[held[0][0] : start], text[end : held[-1][1]]
    if not re.search(r"[.!?;:。]\W*$", text[start : held[-1][1]]):  # Lines of a log are no sentence.
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    before = "… " + before.partition(" ")[2] if first and len(before) >= _AROUND - 1 else before
    after = after.rpartition(" ")[0] + " …" if len(after) >= _AROUND - 1 else after
    return " ".join(f"{before}{text[start:end]}{after}".split())
