"""What an answer must say of the papers and the passages that it cites, whatever the model wrote."""

from collections.abc import Sequence
from contextlib import suppress

from notebound.evidence.quotes import QuoteNotFound, locate
from notebound.evidence.values import Citation, Unverified
from notebound.notes.sources import Sources, is_url

_REASONS = {
    "retracted": "this paper has been retracted",
    "expression of concern": "its publisher has issued an expression of concern about this paper",
}


def doubts_about(citations: Sequence[Citation], sources: Sources) -> list[Unverified]:
    """One for each paper that is retracted or in question, or of which that could not be checked."""
    doubts = []
    for source, reference in {citation.source: citation.reference for citation in citations}.items():
        snapshot = sources.snapshot(source) if reference and is_url(source) else None
        if reference and (reason := _REASONS.get(reference.notice) or (snapshot and snapshot.doubt)):
            doubts.append(Unverified(reference.label, reason))
    return doubts


def misread(citations: Sequence[Citation], sources: Sources) -> list[Unverified]:
    """One for each source of which a quoted passage may not be what the file shows."""
    doubts = []
    for citation in citations:
        if (document := sources.current(citation.source)) and document.doubtful:
            with suppress(QuoteNotFound):
                span = locate(document, citation.quote, near=citation.line)
                if reason := document.doubt(span.start, span.end):
                    doubts.append(Unverified(citation.source, f"a quote may be misread, as {reason}"))
    return list({(doubt.text, doubt.reason): doubt for doubt in doubts}.values())


def warning(doubts: Sequence[Unverified]) -> str:
    return "\n".join(f"Not sure. {doubt.text}: {doubt.reason}." for doubt in doubts)


def abstracts_only(citations: Sequence[Citation]) -> list[str]:
    references = (citation.reference for citation in citations)
    labels = dict.fromkeys(one.label for one in references if one and one.abstract_only)
    return [f"Only the abstract was read of: {'; '.join(labels)}."] if labels else []
