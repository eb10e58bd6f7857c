"""Searching the literature and following citations. Both give a list of papers, a page at a time."""

from dataclasses import dataclass

from msgspec import Struct

from notebound.context.tokens import shortened
from notebound.outside.scholar.literature import Found
from notebound.outside.scholar.query import MOST_WORDS, words_of
from notebound.outside.scholar.services.protocol import Direction
from notebound.outside.scholar.works import Work
from notebound.tools.builtin.scholar.catalogue import Catalogue, left_out, name_of
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_MOST_TOKENS = 2500
_FOOTER_TOKENS = 50
_ABSTRACT_TOKENS = 50
_RESULTS, _LINKS = 10, 30


class Paper(Struct, frozen=True):
    name: str
    title: str
    line: str
    """All that is known of it but its abstract."""
    is_readable: bool


class Papers(Struct, frozen=True):
    heading: str
    papers: list[Paper]
    more: bool
    left_out: str


@dataclass(frozen=True)
class Finder:
    catalogue: Catalogue

    async def scholar_search(self, run_context: RunContext, query: str, offset: int = 0) -> Output:
        """Search the scholarly literature by keywords or a title. To quote a paper, scholar_read it."""
        words, offset = words_of(query)[:MOST_WORDS], max(offset, 0)
        if not words:
            raise ToolFailure("The query holds no word. Give a few keywords.")
        found = await self.catalogue.literature(run_context).search(words, offset + _RESULTS)
        self.catalogue.report(run_context, found)
        return _listed(run_context, f"Papers on: {' '.join(words)}", found, offset, _RESULTS)

    async def scholar_citations(
        self, run_context: RunContext, paper: str, direction: Direction = "cited_by", offset: int = 0
    ) -> Output:
        """List the papers that cite a paper, or its references. paper: an id, a DOI or a document."""
        offset = max(offset, 0)
        work, known = await self.catalogue.find(run_context, name_of(run_context, paper))
        found = await self.catalogue.literature(run_context).linked(work, direction, offset + _LINKS)
        found.failures |= known.failures
        self.catalogue.report(run_context, found)
        heading = "Papers that cite" if direction == "cited_by" else "References of"
        return _listed(run_context, f"{heading}: {described(work)}", found, offset, _LINKS)


def described(work: Work) -> str:
    reference = work.reference
    facts = [
        reference.notice.upper(),
        reference.label if reference.authors else str(reference.year or ""),
        reference.title[:200],
        reference.venue[:60],
        f"cited by {work.cited_by:,}" * bool(work.cited_by),
        "open access" * bool(work.copies),
    ]
    return " | ".join([work.name, *(" ".join(fact.split()) for fact in facts if fact)])


def _listed(run_context: RunContext, heading: str, found: Found, offset: int, most: int) -> Output:
    """Abstracts are left out before any paper is, and a keyless model has no use for them."""
    count, works = run_context.count, found.works[offset : offset + most]
    room = min(run_context.allowance, _MOST_TOKENS) - _FOOTER_TOKENS - count(heading)
    bare = [described(work) for work in works]
    lines = [
        f"{line}\n  {shortened(' '.join(work.abstract.split()), _ABSTRACT_TOKENS, count)}".rstrip()
        for line, work in zip(bare, works, strict=True)
    ]
    if not run_context.resources.traits.prompted or count("\n".join(lines)) > room:
        lines = bare.copy()
    while len(lines) > 1 and count("\n".join(lines)) > room:
        lines.pop()
    papers = [
        Paper(work.name, work.reference.title[:200], line, bool(work.abstract or work.copies))
        for work, line in zip(works[: len(lines)], bare, strict=False)
    ]
    end = offset + len(papers)
    more = bool(papers) and (found.more or end < len(found.works))
    footer = [left_out(found), f"[More: offset={end}]" * more]
    text = "\n".join(filter(None, [heading, *(lines or ["Nothing found."]), *footer]))
    return Output(text, Papers(heading, papers, more, left_out(found)))
