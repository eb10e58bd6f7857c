"""That a fact cites something, and that what looks like a reference is one."""

import re
from collections.abc import Iterator, Sequence

from notebound.evidence.checks.claims import Claim
from notebound.evidence.citations import REFERENCE, files_named, places
from notebound.evidence.values import SEEN, Citation, Unverified

UNCITED = "it states a fact and cites nothing"
NOT_A_SOURCE = "not the source of any cited note"
NOT_A_PLACE = "not the place of any cited note"


class Uncited:
    name = "citations"

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        uncited = [c.doubt(UNCITED) for c in claims if c.states_a_fact and not (c.cites or c.quotes)]
        return [*uncited, *(claim.doubt(SEEN) for claim in claims if claim.rests_on_an_image)]


class References:
    """Links, and pointers such as [2] or (a.pdf, p. 3). With no sources, brackets are only brackets."""

    name = "links"

    def __init__(self, *, sourced: bool) -> None:
        self._sourced = sourced

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        citations = [quoted.citation for claim in claims[:1] for quoted in claim.grounds.quotes]
        told = [claim.grounds.told for claim in claims[:1]]
        vouched = " ".join([*(f"{c.quote} {c.headers} {c.source} " for c in citations), *told])
        return [doubt for claim in claims for doubt in self._doubts(claim, citations, vouched)]

    def _doubts(self, claim: Claim, citations: list[Citation], vouched: str) -> Iterator[Unverified]:
        for found in () if claim.is_fenced else REFERENCE.finditer(claim.text):
            written, pointer = found[0], found["pointer"] or ""
            whole = re.escape(written.rstrip("/")) + (r"/?(?![\w/-]|\.\w)" if found["url"] else "")
            if not (found["url"] or pointer) or re.search(whole, vouched):
                continue
            named = [citation for citation in citations if pointer and _is_named(citation, pointer)]
            is_known = named or any(re.search(rf"\b{re.escape(n)}", vouched) for n in files_named(pointer))
            if is_known and places_of(named).issuperset(places(written)):
                continue
            if named or self._sourced or not written.startswith(("(", "[")):
                yield claim.doubt(NOT_A_PLACE if named else NOT_A_SOURCE, written)


def places_of(citations: Sequence[Citation]) -> set[str]:
    return {place for c in citations for place in places(f"{c.place} line {c.line} page {c.page}")}


def _is_named(citation: Citation, pointer: str) -> bool:
    """A name with a space in it is cut short when it stands in no brackets."""
    return citation.source in pointer or re.split("[ /]", citation.source)[-1] == re.split("[, ]", pointer)[0]
