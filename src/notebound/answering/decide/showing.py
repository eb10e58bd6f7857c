"""Chooses the quotes that go with an outcome."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from notebound.answering.candidate import Candidate
from notebound.answering.decide.outcome import Outcome
from notebound.answering.findings import Evidence, Findings
from notebound.answering.retrieve.links import LIKELY, PERHAPS
from notebound.answering.survey.summary import summarise
from notebound.answering.understand.query import Query
from notebound.documents.dating.period import Period
from notebound.documents.library import Library
from notebound.documents.text.document import Document
from notebound.documents.text.sentences import Span, split_sentences
from notebound.documents.text.statements import split_statements
from notebound.documents.text.windows import LONGEST

_MOST_QUOTES = 8
_CLOSEST, _FOR_A_LONG_ONE = 3, 6
_NOT_FAR = 3.0
_MOST_INTRODUCED = 400


def as_findings(query: Query, outcome: Outcome, links: Sequence[Candidate] = ()) -> Findings:
    """A sure answer comes with what belongs to it alone. Any other comes with the next best."""
    shown = list(outcome.leading)
    if shown and outcome.shape != "clauses":
        chance = outcome.signals.get("linked", 0)
        needed = links if chance > LIKELY else links[:2] if chance >= PERHAPS else ()
        shown += [each for each in needed if each.source != shown[0].source]
        others = [each for each in outcome.others if not outcome.sure or _adds_to(shown[0], each)]
        shown = list(dict.fromkeys([*shown, *others]))[: max(_CLOSEST, len(shown))]
        sources = {each.source for each in shown}
        if chance >= PERHAPS or not outcome.sure:
            shown += [each for each in links if each.source not in sources]
        if query.length and not outcome.sure:  # A long question has more parts to answer.
            shown = list(dict.fromkeys([*shown, *others]))[: max(_FOR_A_LONG_ONE, len(shown))]
    best = next(iter(shown), None)
    spans = (
        [(best, row) for row in best.sum.rows]
        if best and best.sum
        else [(e, _span(e, outcome)) for e in shown]
    )
    return Findings(
        _without_repeats(_evidence(*each) for each in spans)[: _MOST_QUOTES if outcome.found else _CLOSEST],
        outcome.found,
        outcome.sure,
        best.value
        if best and outcome.shape == "answer" and outcome.found and (best.sum or not best.doubts)
        else "",
        outcome.shape,
        tuple(outcome.doubts),
        best.sum if best else None,
        tuple(dict.fromkeys(word.text for word in query.terms.words)),
        query.request.scope.sources,
        outcome.verdict,
    )


def as_summary(library: Library, sources: Sequence[str]) -> Findings:
    """It claims nothing but that these are the documents' own sentences."""
    sentences = tuple(each for source in sources for each in summarise(library, source))
    return Findings(sentences, bool(sentences), bool(sentences), shape="summary", scope=tuple(sources))


def none_dated(period: Period) -> Findings:
    return Findings(doubts=(f"No document in scope is dated {period}.",))


def undated(library: Library) -> str:
    """A period leaves these out."""
    entries = library.entries()
    count = sum(not entries[source].dates for source in library.files())
    return f"Left out for having no date: {count:,}." if count else ""


def across_pages(pages: Sequence[Findings]) -> Findings:
    """Of pages that were each searched alone. It is sure only if all that answer give one sure value."""
    found = sorted((page for page in pages if page.found), key=lambda page: not page.sure)
    if len(found) < 2 or (
        found[0].sure and found[0].value and len({page.value.lower() for page in found}) == 1
    ):
        return found[0] if found else Findings()
    evidence = _without_repeats(
        each for at in range(2) for page in found for each in page.evidence[at : at + 1]
    )
    return Findings(evidence[: _CLOSEST + 1], found=True)


def side_by_side(parts: Sequence[Findings]) -> Findings:
    """For a question that names several documents: the best quote of each, and then the next."""
    lacking = [part.scope[0] for part in parts if not part.found]
    ranks = (part.evidence[at : at + 1] for at in range(2) for part in parts if part.found)
    if not (evidence := _without_repeats(each for some in ranks for each in some)):
        return replace(parts[0], scope=tuple(source for part in parts for source in part.scope))
    return Findings(
        evidence[:_MOST_QUOTES],
        found=True,
        shape="each",
        doubts=(f"Nothing was found in {', '.join(lacking)}.",) * bool(lacking),
        scope=tuple(source for part in parts for source in part.scope),
    )


def _adds_to(best: Candidate, other: Candidate) -> bool:
    """Another passage with the same value, or with more on a question that has none."""
    if other.doubts or other.signals.get("opinion", 1) < 0 or "reader" not in other.signals:
        return False
    return other.value == best.value and (bool(best.value) or best.score - other.score < _NOT_FAR)


def _span(candidate: Candidate, outcome: Outcome) -> Span:
    """Where the models are not sure, the answer may stand beside their window, so its neighbours come too."""
    window, offset = candidate.window, candidate.window.passage.start
    if outcome.sure or outcome.shape != "answer" or window.row or "reranker" not in candidate.signals:
        return candidate.quoted
    edges = [(offset + each.start, offset + each.end) for each in split_statements(window.passage)]
    end = max((last for _, last in edges if window.end < last <= window.start + LONGEST), default=window.end)
    return min(
        (first for first, _ in edges if end - LONGEST <= first < window.start), default=window.start
    ), end


def _evidence(candidate: Candidate, span: Span) -> Evidence:
    document, (start, end) = candidate.document, span
    end = end if candidate.is_exact else _with_what_it_introduces(document, start, end)
    return Evidence.at(candidate.source, document, start, end)


def _without_repeats(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    kept: dict[str, Evidence] = {}
    for each in evidence:
        if not any(each.quote in other for other in kept):
            kept[each.quote] = each
    return tuple(kept.values())


def _with_what_it_introduces(document: Document, start: int, end: int) -> int:
    """A quote does not stop at a colon or at a heading."""
    text = document.text
    is_heading = any(start <= h.start < end <= h.start + len(h.text) + 8 for h in document.headings)
    if not (is_heading or re.search(r"[:：][*_\s]*$", text[start:end])):
        return end
    edges = [*(h.start for h in document.headings), *(first for first, _ in document.furniture)]
    limit = min([len(text), end + 3 * _MOST_INTRODUCED, *(edge for edge in edges if edge >= end)])
    ends = [last for _, last in split_sentences(text, end, limit)]
    return max((last for last in ends if last <= end + _MOST_INTRODUCED), default=ends[0] if ends else end)
