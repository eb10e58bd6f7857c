"""An entry of the notebook as a tree for the page, with each quote as a link to its source."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from notebound.apps.servers.app.answers import Node, Quote, Verdict, tree
from notebound.evidence.pieces import Cited, Piece
from notebound.evidence.values import Citation
from notebound.notes.notebook.entries import LISTED, QUOTE, Entry, shown, without_comments


class NotebookEntry(Struct):
    id: str
    kind: Literal["heading", "text", "passage", "answer"]
    markdown: str
    """To edit: without our comment."""
    question: str
    date: str
    value: str
    verdict: Verdict
    superseded: bool
    body: list[Node]


def as_shown(entry: Entry, name_now: Callable[[str], str]) -> NotebookEntry:
    quotes: dict[str, Quote] = {}

    def lines() -> Iterator[list[Piece]]:
        kept = iter(entry.quotes)
        for line in entry.body.split("\n"):
            if not (found := QUOTE.fullmatch(line)):
                yield [line]
                continue
            one, listed, key = next(kept), LISTED.match(line), f"n{len(quotes)}"
            citation = Citation(name_now(one.source), one.words, None, one.line, one.place, one.headers, key)
            quotes[key] = Quote.of(citation, int(listed[1]) if listed else 0, entry.value, entry.question)
            yield [LISTED.sub("- ", found["lead"]), Cited(citation, alone=True)]

    is_kept = entry.kind in ("answer", "passage")
    own = re.sub(r"\A\s*\Z", "*(A comment, which a memo leaves out.)*", without_comments(entry.markdown))
    verdict: Verdict = "not_found" if not entry.found else "sure" if entry.sure else "unsure"
    return NotebookEntry(
        entry.id,
        entry.kind,
        shown(entry.markdown),
        entry.question,
        entry.date,
        entry.value if entry.sure else "",
        verdict,
        entry.superseded,
        tree(list(lines()) if is_kept else [[own]], quotes),
    )
