"""Work across documents: one question put to each, and what changed between two."""

from msgspec import Struct

from notebound.answering.findings import Evidence
from notebound.documents.text.relevance import Query
from notebound.documents.text.sentences import split_sentences
from notebound.session.values import Shown
from notebound.tools.builtin.hits import pipeline_for
from notebound.tools.builtin.paths import open_document, sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output

MOST_DOCUMENTS = 20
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


def search_each(run_context: RunContext, query: str, path: str = "") -> Output:
    """Put one question to each document, for its best passage. path: a folder or glob."""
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
        found = pipeline.answer(question, sources=[source])
        finding = Finding(source)
        if found.found:
            best = found.evidence[0]
            finding = Finding(source, best, found.sure, found.value or _excerpt(best.quote, question))
        room -= run_context.count(_line(finding)) + 1 + _NOTING_TOKENS * (not resources.traits.prompted)
        if room < 0:
            break
        findings.append(finding)
    tally = f"Looked at {len(findings)} of the {len(library.files()):,} documents."
    if others := len(library.files()) - len(sources):
        tally += f" The question was not taken to mean {others:,} of them."
    if left := len(sources) - len(findings):
        tally += f" Not looked at: {left:,} more that were meant. `notebound grid` asks them all."
    quoted = [finding.evidence for finding in findings if finding.evidence]
    return Output(
        "\n".join([tally, *map(_line, findings)]),
        EachHits(tally, findings, not left and all(each.sure for each in findings if each.evidence)),
        read=tuple(each.source for each in quoted),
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
    return f'{finding.source}, {evidence.place}{doubt}: "{" ".join(evidence.quote.split())}"'


def compare(run_context: RunContext, old: str, new: str) -> Output:
    """List what changed between two versions of a document, as [-old-]{+new+} words."""
    from notebound.documents.versions.changes import compare_documents
    from notebound.documents.versions.text import as_text

    comparison = compare_documents(*open_document(run_context, old), *open_document(run_context, new))
    return Output(as_text(comparison), read=(comparison.old, comparison.new))
