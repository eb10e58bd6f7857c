"""An answer as a tree for the page to build. Nothing in it is ever read as HTML."""

from collections.abc import Iterator
from typing import Any

from markdown_it.tree import SyntaxTreeNode

from notebound.apps.batch.rows import Row
from notebound.apps.conversation.catalog import Summary
from notebound.apps.report.prose import Held, Prose
from notebound.evidence.pieces import Cited, Doubt, Piece, Pieces
from notebound.evidence.text import what_was_checked, written_sum
from notebound.evidence.values import Citation
from notebound.notes.judges import ByRecord
from notebound.session.transcript import Outcome
from notebound.session.values import Answer

Node = str | dict[str, Any]


def verdict(answer: Answer | Row | Summary) -> str:
    """One of "sure", "unsure" and "not_found", or else why there is no answer."""
    if answer.status != "answered":
        return answer.status
    return "sure" if answer.sure else "unsure"


def cited(citation: Citation) -> dict[str, Any]:
    fields = ("id", "work", "source", "quote", "line", "where", "headers", "unit")
    return {name: getattr(citation, name) for name in fields}


def shown(outcome: Outcome, answer: Answer) -> dict[str, Any]:
    lines = Pieces(outcome.draft, ByRecord(outcome)).lines
    is_headed = bool(answer.value) and lines[:1] != [] and _plain(lines[0]) == answer.value
    quoted = {p.citation.id for line in lines for p in line if isinstance(p, Cited) and p.alone}
    return {
        "verdict": verdict(answer),
        "value": answer.value if answer.sure else None,
        "remark": outcome.remark,
        "is_partial": answer.status not in ("answered", "not_found"),
        "body": _tree(lines[1:] if is_headed and answer.sure else lines),
        "sources": [cited(citation) for citation in answer.citations if citation.id not in quoted],
        "first": cited(answer.citations[0]) if answer.citations else None,
        "unverified": answer.unverified,
        "sums": [written_sum(one) for one in answer.sums],
        "scope": answer.scope,
        "skipped": len(answer.skipped),
        "checked": what_was_checked(answer.checks) if answer.citations else "",
    }


def _plain(line: list[Piece]) -> str:
    return "".join(piece for piece in line if isinstance(piece, str)).strip()


def _tree(lines: list[list[Piece]]) -> list[Node]:
    prose = Prose(lines)

    def text(words: str) -> list[Node]:
        return [part if isinstance(part, str) else _piece(part) for part in prose.split(words)]

    def nodes(parent: SyntaxTreeNode) -> Iterator[Node]:
        for node in parent.children:
            if node.type == "text":
                yield from text(node.content)
            elif node.type == "inline" or node.hidden:
                yield from nodes(node)
            elif node.type in ("fence", "code_block", "code_inline"):
                yield {"tag": "pre" if node.block else "code", "children": text(node.content)}
            else:
                tag = "h3" if node.type == "heading" else node.tag
                yield {"tag": tag, "start": node.attrs.get("start"), "children": list(nodes(node))}

    return list(nodes(SyntaxTreeNode(prose.tokens)))


def _piece(piece: Held) -> Node:
    if isinstance(piece, Cited):
        return {"cited": cited(piece.citation), "alone": piece.alone}
    return {"doubt": piece.reason, "text": piece.text} if isinstance(piece, Doubt) else piece.text
