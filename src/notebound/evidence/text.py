"""An answer as plain text."""

from collections.abc import Sequence

from notebound.evidence.pieces import Cited, Code, Doubt, Piece, Pieces, Verbatim
from notebound.evidence.values import SEEN, Citation, Sum

QUOTES_FOUND = "Code found each quote in its source."
_MOST_NAMED = 4


def whole_text(pieces: Pieces, sums: Sequence[Sum] = ()) -> str:
    """The text, and below it the sources of the quotes that it does not show, and all that is in doubt."""
    shown = {p.citation.id for line in pieces.lines for p in line if isinstance(p, Cited) and p.alone}
    lists = {
        "Sources:": [
            f"[{c.id}] {_where(c)}: {written_quote(c)}" for c in pieces.citations if c.id not in shown
        ]
        + [f"Calculated: {written_sum(one)} {' '.join(f'[{key}]' for key in one.notes)}" for one in sums],
        "Unverified:": [f"- {item.text}: {item.reason}" for item in pieces.unverified],
    }
    sections = ("\n".join([title, *lines]) for title, lines in lists.items() if lines)
    return "\n\n".join(filter(None, [body_text(pieces, places=True), *sections]))


def what_was_checked(checks: Sequence[str]) -> str:
    """An answer of an earlier release names no checks."""
    others = [name for name in checks if name != "quotes"]
    also = f" Also checked: {', '.join(others)}." if others else ""
    if any(name.startswith("support") for name in checks):
        return f"{QUOTES_FOUND}{also}"
    return f"{QUOTES_FOUND}{also} It was not checked that a quote supports a claim."


def where_it_looked(scope: Sequence[str]) -> str:
    more = f" and {len(scope) - _MOST_NAMED} more" if len(scope) > _MOST_NAMED else ""
    return f"Looked only in: {', '.join(scope[:_MOST_NAMED])}{more}"


def body_text(pieces: Pieces, *, places: bool) -> str:
    return "\n".join(_line(line, places) for line in pieces.lines)


def written_quote(citation: Citation) -> str:
    if citation.image:
        return f"({SEEN})"
    headers = f" (columns: {citation.headers})" if citation.headers else ""
    unit = "" if citation.unit in citation.headers else f" ({citation.unit})"
    return f'"{" ".join(citation.quote.split())}"{headers}{unit}'


def written_sum(one: Sum) -> str:
    return f"{' '.join(one.expression.split())} = {one.value}"


def _line(pieces: list[Piece], places: bool) -> str:
    text = ""
    for piece in pieces:
        written = _written(piece, places)
        follows_a_mark = isinstance(piece, Cited | Doubt) and text.endswith("]")
        text += f" {written}" if follows_a_mark else written
    return text


def _written(piece: Piece, places: bool) -> str:
    match piece:
        case Cited(citation, alone):
            place = f"({_where(citation)}) " if places else ""
            return f"{written_quote(citation)} {place}[{citation.id}]" if alone else f"[{citation.id}]"
        case Doubt(text, note=note):
            return f"{text} [{note}: unverified]".lstrip() if note else "[unverified]"
        case Verbatim(text) | Code(text):
            return text
    return str(piece)


def _where(citation: Citation) -> str:
    return " ".join(citation.named.splitlines())
