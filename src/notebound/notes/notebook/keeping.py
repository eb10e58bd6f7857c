"""An answer or a passage, written as an entry of the notebook."""

import re
from collections.abc import Sequence
from datetime import datetime

from notebound.documents.library.records import short_hash
from notebound.evidence.pieces import Cited, Code, Doubt, Piece, Pieces, Verbatim
from notebound.evidence.text import written_sum
from notebound.evidence.values import SEEN, Citation
from notebound.notes.judges import ByRecord
from notebound.notes.notebook.entries import Basis, Entry, escaped
from notebound.notes.sources import is_url
from notebound.session.attachments import MENTION
from notebound.session.store import session_name
from notebound.session.transcript import Outcome, Transcript

_CARRIED_OVER = 2
"""The earlier questions that a follow-up is asked after, when it is asked again."""
_RESULT = re.compile(r"#c[\d.]+$")


def answer_entry(transcript: Transcript, turn: int) -> str:
    outcome, options = transcript.outcomes[turn], transcript.state.options
    pieces = Pieces(outcome.draft, ByRecord(outcome))
    cited = [piece for line in pieces.lines for piece in line if isinstance(piece, Cited)]
    inline = {piece.citation.id: piece.citation for piece in cited if not piece.alone}
    numbers = {key: number for number, key in enumerate(inline, 1)}
    text = "\n".join("".join(_piece(piece, numbers) for piece in line) for line in pieces.lines)
    text = text.removeprefix(f"{outcome.value}\n").strip()
    sums = [f"Calculated: {escaped(written_sum(one))}" for one in outcome.sums]
    listed = "\n".join(f"- [{numbers[key]}] {_quote(citation)}" for key, citation in inline.items())

    quoted = [*(piece.citation for piece in cited if piece.alone), *inline.values()]
    outside = [name for name in transcript.state.attached if name not in options.documents]
    basis = Basis(
        outcome.indexed,
        outcome.fingerprint,
        {
            one.source: "" if _is_outside(one.source, outside) else outcome.notes[one.id].digest
            for one in quoted
            if one.quote
        },
        tuple(one.line for one in quoted if one.quote),
        options.model,
        session_name(transcript.folder),
        hash_of(questions_before(transcript, turn)),
        options.include,
        options.exclude,
        options.collections,
        options.scope,
        (options.after, options.before),
    )
    return _block([_opening(outcome), text, *sums, listed], basis)


def passage_entry(citation: Citation, digest: str) -> str:
    return _block([_quote(citation)], Basis(sources={citation.source: digest}, lines=(citation.line,)))


def superseded(entry: Entry) -> str:
    lines = entry.markdown.split("\n")
    after = next(at for at, line in enumerate(lines, 1) if f" by notebound on {entry.date}" in line)
    mark = f"> *Superseded on {datetime.now().astimezone():%Y-%m-%d} by a later answer.*"
    return "\n".join([*lines[:after], mark, *lines[after:]])


def questions_before(transcript: Transcript, turn: int) -> list[str]:
    return [outcome.question for outcome in transcript.outcomes[:turn][-_CARRIED_OVER:]]


def hash_of(questions: Sequence[str]) -> str:
    return short_hash("\n".join(questions))[:8] if questions else ""


def _opening(outcome: Outcome) -> str:
    day = f"{datetime.fromisoformat(outcome.ended).astimezone():%Y-%m-%d}"
    if outcome.status != "answered":
        status = f"*Not found by notebound on {day}.*"
    else:
        status = f"*Answered by notebound on {day}{'' if outcome.sure else ', not sure'}"
        status += f":* {escaped(outcome.value)}" if outcome.value else ".*"
    return f"**{escaped(outcome.question.partition(MENTION)[0])}**\n{status}"


def _block(paragraphs: list[str], basis: Basis) -> str:
    lines = re.split(r"\r\n?|\n", "\n\n".join(filter(None, paragraphs)))
    return "\n".join([*(f"> {line}".rstrip() for line in lines), basis.comment])


def _piece(piece: Piece, numbers: dict[str, int]) -> str:
    match piece:
        case Cited(citation, alone):
            return _quote(citation) if alone else f"[{numbers[citation.id]}]"
        case Doubt(text):
            return f"{escaped(text)} **(unverified)**".lstrip()
        case Verbatim(text):
            return escaped(text).replace("“", '"')
        case Code(text):
            return text
    return re.sub(r"\\*([\[<])", r"\\\1", str(piece))  # The model's emphasis, lists and tables stay.


def _quote(citation: Citation) -> str:
    name = " ".join(citation.source.splitlines())
    ticks = "`" + max(["", *re.findall("`+", name)], key=len)
    source = f"{ticks} {name} {ticks}" if "`" in name else f"`{name}`"
    unit = "" if citation.unit in citation.headers else f", {citation.unit}"
    headers = f" (columns: {escaped(citation.headers)})" if citation.headers else ""
    words = f"“{escaped(citation.quote)}”" if citation.quote else f"({SEEN})"
    return f"{words} — {source}, {escaped(citation.where + unit)}{headers}"


def _is_outside(source: str, attached: Sequence[str]) -> bool:
    return is_url(source) or source in attached or bool(_RESULT.search(source))
