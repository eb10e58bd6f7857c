"""Work across documents: one question put to each, and what changed between two."""

import dataclasses

from msgspec import Struct
from msgspec.structs import replace

from notebound.answering.findings import Evidence
from notebound.answering.pipeline import Pipeline
from notebound.documents.text.periods import years_in
from notebound.documents.text.relevance import Query
from notebound.documents.text.sentences import split_sentences
from notebound.session.values import Shown
from notebound.tools.builtin.hits import pipeline_for
from notebound.tools.builtin.paths import as_searched, open_document, sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output

MOST_DOCUMENTS = 20
_NAMED = 3
_NOTING_TOKENS = 100
_A_TITLE, _LONGEST_EXCERPT = 45, 160


class Finding(Struct, frozen=True, omit_defaults=True):
    source: str
    evidence: Evidence | None = None
    sure: bool = False
    gist: str = ""
    """The value, or else the start of the quote's most telling sentence."""


class EachHits(Struct, frozen=True):
    tally: str
    """How many documents were looked at, in words."""
    findings: list[Finding]
    sure: bool = False
    """Whether every document that was meant was looked at, and each answer is sure."""


class Table(Struct, frozen=True):
    columns: list[str]
    rows: list[tuple[str, list[Finding | None]]]
    """None for a cell that there was no room for."""


def compare_on(run_context: RunContext, rows: dict[str, list[str]], columns: dict[str, str]) -> Output:
    """Each column's question is put to each row's documents."""
    pipeline, room = pipeline_for(run_context), run_context.allowance - 60
    table, lines = Table(list(columns), []), []
    for name, sources in rows.items():
        cells: list[Finding | None] = []
        table.rows.append((name, cells))
        for column, question in columns.items():
            cells.append(None)
            if room > 0:
                cell = _as_a_cell(_finding(pipeline, _of_its_year(question, name), sources), column, pipeline)
                line = f"{name}, {column}: {_line(cell)}"
                if (room := room - run_context.count(f"{line} {cell.gist}") - _NOTING_TOKENS) > 0:
                    cells[-1] = cell
                    lines.append(line)
    lines += ["There is no room for the rest. Search for each."] * (room <= 0)
    output = _showing("\n".join(lines), table, [cell for _, cells in table.rows for cell in cells if cell])
    searched = [source for name, cells in table.rows if any(cells) for source in rows[name]]
    return dataclasses.replace(output, searched=as_searched(run_context.resources, searched))


def search_each(run_context: RunContext, query: str, path: str = "") -> Output:
    """Put one question to each document, for its best passage."""
    run_context.resources.current_library()
    return ask_each(run_context, query, sources_in_scope(run_context, path))


def ask_each(run_context: RunContext, question: str, sources: list[str]) -> Output:
    """Of too many documents, those that share most words with the question are asked."""
    resources = run_context.resources
    library, pipeline = resources.library, pipeline_for(run_context)
    likeliest = sources
    if len(sources) > MOST_DOCUMENTS:
        hits = library.search(question, 20 * MOST_DOCUMENTS, sources=sources)
        likeliest = list(dict.fromkeys([*(hit.source for hit in hits), *sources]))[:MOST_DOCUMENTS]
    findings: list[Finding] = []
    room = run_context.allowance - 60
    for number, source in enumerate(likeliest, 1):
        if pipeline.meaning:
            run_context.log(f"document {number} of {len(likeliest)}: {source}")
        finding = _finding(pipeline, question, [source])
        room -= run_context.count(_line(finding)) + 1 + _NOTING_TOKENS * (not resources.traits.prompted)
        if room < 0:
            break
        findings.append(finding)
    tally = f"Looked at {len(findings)} of the {len(library.files()):,} documents."
    if others := len(library.files()) - len(sources):
        tally += f" The question was not taken to mean {others:,} of them."
    if left := len(sources) - len(findings):
        tally += f" Not looked at: {left:,} more that were meant."
        unseen = sorted(set(sources) - {finding.source for finding in findings})
        named = f" Give a path, such as {', '.join(unseen[:_NAMED])}."
        tally += named if resources.traits.prompted else " `notebound grid` asks them all."
    sure = not left and all(each.sure for each in findings if each.evidence)
    output = _showing("\n".join([tally, *map(_line, findings)]), EachHits(tally, findings, sure), findings)
    return dataclasses.replace(output, searched=as_searched(resources, [each.source for each in findings]))


def _finding(pipeline: Pipeline, question: str, sources: list[str]) -> Finding:
    """A sum's value is not in any one quote, so it is shown as the words of its first."""
    found = pipeline.answer(question, sources=sources)
    if not found.found:
        return Finding(sources[0])
    best, value = found.evidence[0], "" if found.sum else found.value
    return Finding(best.source, best, found.sure and not found.sum, value or _excerpt(best.quote, question))


def _as_a_cell(finding: Finding, column: str, pipeline: Pipeline) -> Finding:
    """Bare words under a heading pass for a fact, so only a sure figure stands without its sentence."""
    if not (evidence := finding.evidence) or (finding.sure and any(map(str.isdigit, finding.gist))):
        return finding
    held = Query(column).held_by(f"{evidence.place.heading} {evidence.quote}")
    if not (finding.sure or pipeline.meaning or any(term.isalpha() for term in held)):
        return Finding(finding.source)
    return replace(finding, gist=_excerpt(evidence.quote, column))


def _of_its_year(question: str, name: str) -> str:
    """The 2023 report gives the figures of 2022 as well."""
    years = years_in(name)
    return f"{question[:-1]} in {min(years)}?" if len(years) == 1 and not years_in(question) else question


def _showing(text: str, data: object, findings: list[Finding]) -> Output:
    quoted = [finding.evidence for finding in findings if finding.evidence]
    return Output(
        text,
        data,
        read=tuple(dict.fromkeys(each.source for each in quoted)),
        shown=tuple(Shown(e.source, e.place.line, e.place.line + e.quote.count("\n")) for e in quoted),
    )


def _excerpt(quote: str, question: str) -> str:
    """Words that are cut off may turn its meaning, so the cut is shown."""
    sentences = [quote[start:end] for start, end in split_sentences(quote)]
    shares = Query(question).shares(sentences)
    best = max(range(len(sentences)), key=lambda index: (len(sentences[index]) > _A_TITLE, shares[index]))
    words = " ".join(sentences[best].split())
    return (
        f"“{words if len(words) <= _LONGEST_EXCERPT else words[:_LONGEST_EXCERPT].rsplit(' ', 1)[0] + ' …'}”"
    )


def _line(finding: Finding) -> str:
    if not (evidence := finding.evidence):
        return f"{finding.source}: nothing found"
    doubt = "" if finding.sure else " (not sure)"
    return f'{finding.source}, {evidence.place}{evidence.dated}{doubt}: "{" ".join(evidence.quote.split())}"'


def compare(run_context: RunContext, old: str, new: str) -> Output:
    """List what changed between two versions of a document."""
    from notebound.documents.versions.changes import compare_documents
    from notebound.documents.versions.text import as_text

    comparison = compare_documents(*open_document(run_context, old), *open_document(run_context, new))
    return Output(as_text(comparison), read=(comparison.old, comparison.new))
