"""An answer as a tree for the page to build. Nothing in it is ever read as HTML."""

import re
from collections.abc import Iterator
from typing import Literal, Self, cast

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from notebound.apps.report.prose import Held, Prose
from notebound.apps.servers.app.wording import for_the_page
from notebound.documents.library import Document
from notebound.evidence.pieces import Cited, Doubt, Piece, Pieces
from notebound.evidence.text import what_was_checked, written_sum
from notebound.evidence.values import Citation, Note, Unverified
from notebound.notes.judges import ByRecord
from notebound.notes.review import NO_SOURCES
from notebound.session.transcript import Outcome
from notebound.session.values import Answer, Coverage

_LONGEST_HINT = 200
_DAY = re.compile(r"(\d{4}(?:-\d\d){0,2})|No date")
Verdict = Literal[
    "sure",
    "unsure",
    "no_source",
    "not_found",
    "not_asked",
    "stopped",
    "interrupted",
    "running",
    "waiting",
    "error",
    "damaged",
]


class Quote(Struct):
    source: str
    quote: str
    line: int
    where: str
    headers: str = ""
    unit: str = ""
    work: str = ""
    number: int = 0
    """As in the conversation's report. 0 outside an answer."""
    value: str = ""
    """For a row, the words that point to its cell: the value, or else the question."""
    date: str = ""
    """A paper has none, since it is named with its year."""

    @classmethod
    def of(cls, cited: Citation, number: int = 0, value: str | None = None, asked: str = "") -> Self:
        value = value if value and value in cited.quote else asked[:_LONGEST_HINT] * bool(cited.headers)
        place = cited.line, cited.where, cited.headers, cited.unit
        return cls(
            cited.source,
            cited.quote,
            *place,
            cited.work,
            number,
            value,
            "" if cited.work else cited.date or "",
        )

    @classmethod
    def at(cls, source: str, quote: str, document: Document, offset: int) -> Self:
        return cls.of(Note("", "", source).cited(quote, document.place(offset), document))


class Element(Struct, tag=True):
    name: str
    children: "list[Node]"
    start: int | None = None


class Reference(Struct, tag=True):
    quote: Quote
    alone: bool


class Doubted(Struct, tag=True):
    text: str
    reason: str


class Day(Struct, tag=True):
    """A stop on a timeline: a heading that is only a date, with the list under it."""

    date: str
    """Empty for the cases that have none."""
    children: "list[Node]"


Node = str | Element | Reference | Doubted | Day


class Shown(Struct):
    verdict: Verdict
    value: str | None
    remark: str
    is_partial: bool
    body: list[Node]
    sources: list[Quote]
    """Those whose words the body does not show."""
    first: Quote | None
    unverified: list[Unverified]
    sums: list[str]
    scope: list[str]
    coverage: Coverage
    caveats: list[str]
    checked: str


def verdict(status: str, sure: bool, text: str) -> Verdict:
    if status == "answered":
        return "sure" if sure else "unsure"
    return "no_source" if text.startswith(NO_SOURCES) else cast(Verdict, status)


def shown(outcome: Outcome, answer: Answer, cited_before: int = 0) -> Shown:
    numbered = enumerate(answer.citations, cited_before + 1)
    quotes = {
        citation.id: Quote.of(citation, number, answer.value, answer.question)
        for number, citation in numbered
    }
    lines = Pieces(outcome.draft, ByRecord(outcome)).lines
    is_headed = bool(answer.value) and lines[:1] != [] and _plain(lines[0]) == answer.value
    quoted = {p.citation.id for line in lines for p in line if isinstance(p, Cited) and p.alone}
    unread = [f"Files that could not be read, and went unsearched: {len(answer.skipped)}."] * bool(
        answer.skipped
    )
    return Shown(
        verdict=verdict(answer.status, answer.sure, answer.text),
        value=answer.value if answer.sure else None,
        remark=for_the_page(outcome.remark),
        is_partial=answer.status not in ("answered", "not_found"),
        body=tree(lines[1:] if is_headed and answer.sure else lines, quotes),
        sources=[quote for key, quote in quotes.items() if key not in quoted],
        first=next(iter(quotes.values()), None),
        unverified=answer.unverified,
        sums=[written_sum(one) for one in answer.sums],
        scope=answer.scope,
        coverage=answer.coverage,
        caveats=list(map(for_the_page, answer.caveats or unread)),  # Release 0.1.0 recorded none.
        checked=what_was_checked(answer.checks) if answer.citations else "",
    )


def _plain(line: list[Piece]) -> str:
    return "".join(piece for piece in line if isinstance(piece, str)).strip()


def tree(lines: list[list[Piece]], quotes: dict[str, Quote]) -> list[Node]:
    prose = Prose(lines)

    def piece(held: str | Held) -> Node:
        if isinstance(held, Cited):
            return Reference(quotes[held.citation.id], held.alone)
        if isinstance(held, Doubt):
            return Doubted(held.text, held.reason)
        return held if isinstance(held, str) else held.text

    def nodes(parent: SyntaxTreeNode) -> Iterator[Node]:
        for node in parent.children:
            if node.type == "text":
                yield from map(piece, prose.split(node.content))
            elif node.type == "inline" or node.hidden:
                yield from nodes(node)
            elif node.type in ("fence", "code_block", "code_inline"):
                yield Element("pre" if node.block else "code", list(map(piece, prose.split(node.content))))
            else:
                name, start = "h3" if node.type == "heading" else node.tag, node.attrs.get("start")
                yield Element(name, list(nodes(node)), None if start is None else int(start))

    return _with_days(list(nodes(SyntaxTreeNode(prose.tokens))))


def _with_days(blocks: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for block in blocks:
        match joined[-1:], block:
            case [Element("h3", [str(text)])], Element("ul") if day := _DAY.fullmatch(text):
                joined[-1] = Day(day[1] or "", [block])
            case _:
                joined.append(block)
    return joined
