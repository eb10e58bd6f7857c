"""Searching the papers that were fetched, with the ranking that the user's own documents get."""

from dataclasses import replace as with_fields

from msgspec.structs import replace

from notebound.answering.decide.showing import as_summary
from notebound.answering.findings import Findings
from notebound.answering.understand.intent import intent_of
from notebound.documents.library import Library
from notebound.notes.sources import PAPERS
from notebound.tools.builtin.hits import as_hits, pipeline_for
from notebound.tools.builtin.scholar.reading import about, kept_paper
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure


def scholar_passages(run_context: RunContext, query: str, papers: tuple[str, ...] = ()) -> Output:
    """Find the sentences that answer a question in the papers that you have read. papers: only in these."""
    session, sources = run_context.resources.session, run_context.resources.sources
    chosen = [kept_paper(run_context, paper) for paper in papers]
    if None in chosen:
        raise ToolFailure(f"{papers[chosen.index(None)]} has not been read. Call scholar_read first.")
    snapshots = {file: one for file, one in sources.papers().items() if not papers or one in chosen}
    if not snapshots:
        raise ToolFailure("No paper has been read yet. Call scholar_read first.")
    library = Library(session.folder / PAPERS, ocr=session.state.options.ocr)
    findings = _find(run_context, library, query, list(snapshots))
    flagged = dict.fromkeys(
        f"{one.url}: {about(one)}"
        for hit in findings.evidence
        if (one := snapshots[hit.source]).document.reference and (one.document.reference.caveats or one.doubt)
    )
    footer = "".join(f"\n{line}" for line in flagged) * run_context.resources.traits.prompted
    run_context.allowance -= run_context.count(footer)
    findings = replace(
        findings,
        evidence=tuple(replace(hit, source=snapshots[hit.source].url) for hit in findings.evidence),
        scope=(),
    )
    hits = as_hits(run_context, findings)
    return with_fields(hits, text=hits.text + footer)


def _find(run_context: RunContext, library: Library, query: str, files: list[str]) -> Findings:
    state = run_context.resources.session.state
    intent, named = intent_of(library, query, files)
    if intent == "summary" and (summary := as_summary(library, named)).found:
        return summary
    earlier = state.questions_in_scope if query == state.turn.task else []
    return pipeline_for(run_context, library).answer(query, sources=files, earlier=earlier)
