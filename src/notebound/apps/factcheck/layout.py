"""A draft as blocks, each cut at its claims, for a page or a new Word file to set."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from notebound.apps.factcheck.results import CheckedClaim, Results

_BLOCK = re.compile(r"[^\n]*\S[^\n]*(?:\n(?![-*+•] |\d+[.)] |#)[^\n]*\S[^\n]*)*")
_RULE = re.compile(r"[\s|:=-]+")


@dataclass(frozen=True)
class Block:
    pieces: list[tuple[str, CheckedClaim | None]]
    level: int = 0
    """Of a heading."""
    is_row: bool = False

    @property
    def claims(self) -> list[CheckedClaim]:
        return [claim for _, claim in self.pieces if claim]


def blocks(checked: Results) -> Iterator[Block]:
    draft = checked.document
    levels = {heading.start: heading.level for heading in draft.headings}
    claims = [claim for claim in checked if claim.verdict != "no_claim"]
    starts = [claim.start for claim in claims]
    for start, end in _spans(checked):
        inside = claims[bisect_left(starts, start) : bisect_left(starts, end)]
        pieces: list[tuple[str, CheckedClaim | None]] = []
        position = start + (len(hashes[0]) if (hashes := re.match(r"#+ +", draft.text[start:end])) else 0)
        for claim in inside:
            pieces += [(draft.text[position : claim.start], None), (claim.text, claim)]
            position = claim.end
        pieces.append((draft.text[position:end], None))
        is_heading = start in levels and end - start < 200
        yield Block(
            [p for p in pieces if p[0]], levels[start] if is_heading else 0, bool(draft.table_at(start))
        )


def _spans(checked: Results) -> Iterator[tuple[int, int]]:
    """Paragraphs and list items. A heading and each row of a table stand alone."""
    draft = checked.document
    text, headings = draft.text, {heading.start for heading in draft.headings}
    for block in _BLOCK.finditer(text):
        start = block.start()
        for line in re.compile(r".+").finditer(text, *block.span()):
            is_inside = (
                any(claim.start < line.end() < claim.end for claim in checked)
                if line.start() in headings
                else False
            )
            if (
                line.end() == block.end()
                or draft.table_at(line.start())
                or (line.start() in headings and not is_inside)
            ):
                if not _RULE.fullmatch(text, start, line.end()):
                    yield start, line.end()
                start = line.end() + 1
