"""From findings to notes, and from those notes to an answer that quotes them.

A fold may drop the search's result before the answer is written. So the reply that takes the notes also
carries the answer's outline, which lacks only their ids.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import msgspec
from msgspec import Struct

from notebound.answering.findings import Evidence, Findings
from notebound.answering.operations import Rows, TableSum
from notebound.context.tokens import estimate_tokens
from notebound.models.keyless.base import data_of
from notebound.models.scripted import call
from notebound.notes.notebook.memory import Remembered
from notebound.session.events import ModelReply, ToolOk
from notebound.session.steps import Step
from notebound.session.values import Call
from notebound.tools.builtin.across import EachHits, Table
from notebound.tools.builtin.notes import Noted
from notebound.tools.builtin.own_notes import Recollection

_OPENINGS = {
    "answer": "Quoted from {}:",
    "clauses": "What is said of this in {}:",
    "summary": "A summary in the document's own words, a sentence from each main part:",
    "rivals": "Several documents fit, and they differ. Name the one that you mean. Each says:",
    "each": "No sure answer was found. These are the closest passages of each document that you named:",
    "first": "The first passage on this in {}:",
    "latest": "The latest passage on this in {}:",
}
_CLOSEST = "No sure answer was found in {}."
_YOURS = "In your own words:"
_A_GLIMPSE = 200


class Line(Struct, frozen=True, array_like=True):
    """`notes` count the reply's calls from 0. Their ids go between `text` and `after`."""

    text: str
    notes: tuple[int, ...] = ()
    after: str = ""
    goes_on: bool = False
    """It continues the line before, as a table's cell does."""


class Outline(Struct, frozen=True):
    lines: list[Line]
    sure: bool = False
    value: str = ""


def quote(findings: Findings, where: str = "the documents") -> ModelReply:
    """Notes what was found. The first quote's claim is the value."""
    if findings.sum and findings.sum.of_rows:
        return _worked_out(findings, findings.sum, findings.sum.of_rows)
    if total := findings.sum:
        said = f"{total.subject}: {total.value}"
        calls = [*_notes(findings.evidence, said), call("calculate", expression=total.expression)]
        body, closest = (
            [Line(f"{plain(said)} ", tuple(range(len(findings.evidence))))],
            "This is the closest sum:",
        )
    else:
        calls = _notes(findings.evidence, findings.value if findings.sure else "")
        body, closest = _listed(findings.evidence), "These are the closest passages:"
    opening = [_OPENINGS[findings.shape].format(where)]
    if findings.shape == "answer" and not findings.sure:
        opening = [" ".join([_CLOSEST.format(where), *findings.doubts, closest])]
    elif findings.shape == "answer":
        opening = [] if total else [*filter(None, [findings.verdict or findings.value]), *opening]
    else:
        body += [line for doubt in findings.doubts for line in (Line(""), Line(plain(doubt)))]
    lines = [line for text in opening for line in (Line(plain(text)), Line(""))]
    return _reply(calls, Outline([*lines, *body], findings.sure, findings.value))


def _worked_out(findings: Findings, total: TableSum, rows: Rows) -> ModelReply:
    """Of a sum over a list's rows. Its working follows the answer, as every sum's does."""
    opening = (
        findings.value if findings.sure else " ".join([_CLOSEST.format("the documents"), *findings.doubts])
    )
    groups = [f"- {name}: {value}" for name, _, value in rows.figures if name]
    result = " ".join([f"{total.subject}:", *(value for name, _, value in rows.figures if not name)])
    shown = len(findings.evidence)
    which = (
        "From these rows:" if shown == rows.count else f"From {rows.count:,} rows, of which the first are:"
    )
    blocks = [[opening], [result], groups, [" ".join([*rows.remarks, which])]]
    lines = [Line(plain(text)) for block in blocks if any(block) for text in (*block, "")]
    lines += (Line("- ", (at,)) for at in range(shown))
    return _reply(_notes(findings.evidence, ""), Outline(lines, findings.sure, findings.value))


def tabulate(hits: EachHits) -> ModelReply | Call:
    """For a question that was put to each of several documents."""
    calls: list[Call] = []
    rows = []
    for each in sorted(hits.findings, key=lambda each: (not each.sure, not each.evidence)):
        source, outcome = _cell(each.source), "sure" if each.sure else "not sure"
        if each.evidence:
            rows.append(Line(f"| {source} | {_cell(each.gist)} ", (len(calls),), f" | {outcome} |"))
            calls += _notes([each.evidence], "")
        else:
            rows.append(Line(f"| {source} |  | not found |"))
    if not calls:
        return decline(f"No document seems to answer this. {hits.tally}")
    opening = [
        "What each document says, in its own words:",
        "",
        "| Document | Says | Outcome |",
        "| --- | --- | --- |",
    ]
    return _reply(calls, Outline([*map(Line, opening), *rows, Line(""), Line(hits.tally)], hits.sure))


def side_by_side(table: Table) -> ModelReply | Call:
    """A row for each document that was named, and a column for each thing to compare them on."""
    calls: list[Call] = []
    lines = [Line(_row(["Document", *table.columns])), Line(_row(["---"] * (len(table.columns) + 1)))]
    for name, cells in table.rows:
        lines.append(Line(f"| {_cell(name)} |"))
        for cell in cells:
            if cell and cell.evidence:
                doubt = "" if cell.sure else " (not sure)"
                lines.append(Line(f" {_cell(cell.gist)} ", (len(calls),), f"{doubt} |", goes_on=True))
                calls += _notes([cell.evidence], "")
            else:
                lines.append(Line(" not found |" if cell else " not looked at |", goes_on=True))
    if not calls:
        return decline(f"These documents do not seem to say anything on: {plain(', '.join(table.columns))}.")
    every = [cell for _, cells in table.rows for cell in cells]
    if None in every:
        lines += [Line(""), Line("The table is too large for the token limit. `notebound grid` asks it all.")]
    return _reply(calls, Outline(lines, all(cell and cell.sure for cell in every)))


def recount(recollection: Recollection) -> ModelReply | Call:
    """Each quote is noted, and so found in its source again. The user's lines are cited as theirs."""
    found, about = recollection.remembered, f" on {plain(recollection.topic)}" * bool(recollection.topic)
    if not (found or recollection.users_notes):
        return decline(
            f"Your notes, your notebook and earlier sessions hold nothing{about}. "
            "To search the documents, ask about them."
        )
    groups: dict[str, list[Line]] = {_YOURS: [Line(f"- [{key}]") for key in recollection.users_notes]}
    for at, one in enumerate(found):
        groups.setdefault(_origin(one), []).append(Line("- ", (at,)))
    lines = [Line(f"From your notes and earlier work{about}. The documents were not searched again.")]
    lines += [line for title, some in groups.items() if some for line in (Line(""), Line(title), *some)]
    if not recollection.is_whole:
        lines += [Line(""), Line("There is more. Ask about one subject, or see `notebound notebook`.")]
    if not found:
        return call("write_summary", text="\n".join(line.text for line in lines), sure=False)
    calls = [call("add_note", text="", source=one.source, quote=one.words, line=one.line) for one in found]
    return _reply(
        calls, Outline(lines, recollection.is_whole and all(one.sure and not one.newer for one in found))
    )


def answer_from(step: Step) -> Call | None:
    """None unless the step's reply carries an outline. An answer that lost a quote is not sure."""
    if step.reply.opaque is None:
        return None
    outline = msgspec.convert(step.reply.opaque, Outline)
    results = [result for _, result in step.pairs()]
    noted = {at: note.id for at, result in enumerate(results) if (note := data_of(result, Noted))}
    if not noted:
        return decline("No quote could be confirmed in its source. Ask again if the documents have changed.")
    is_whole = all(isinstance(result, ToolOk) for result in results)
    lines: list[str] = []
    for line in outline.lines:
        if noted.keys() >= set(line.notes) and (is_whole or line.notes):
            cited = "".join(f"[{noted[at]}]" for at in line.notes)
            before = lines.pop() if line.goes_on and is_whole else ""
            lines.append(
                f"- {cited}" if line.goes_on and not is_whole else before + line.text + cited + line.after
            )
    opening = (
        [] if is_whole else ["No sure answer was found: a quote is no longer in its source. These are:", ""]
    )
    text = "\n".join([*opening, *lines])
    return call("write_summary", text=text, sure=outline.sure and is_whole, value=outline.value * is_whole)


def not_found(findings: Findings) -> Call:
    """The nearest passages are places to open, and so are not noted."""
    lines = ["The documents do not seem to answer this.", "", *findings.doubts]
    lines += [f"Searched for: {', '.join(findings.searched)[:300]}"] if findings.searched else []
    lines += ["", "The nearest places to open:"] if findings.evidence else []
    for each in findings.evidence:
        words = " ".join(each.quote.split())
        glimpse = words if len(words) <= _A_GLIMPSE else f"{words[:_A_GLIMPSE].rsplit(' ', 1)[0]} …"
        lines.append(f'- {each.source}, {each.place}: "{glimpse}"')
    return decline("\n".join(map(plain, lines)))


def decline(why: str) -> Call:
    return call("write_summary", text=why, found=False)


def plain(text: str) -> str:
    """On one line, and with nothing that reads as a citation."""
    return re.sub(r"\[(?=\s*(?:n\d|all notes))", "(", " ".join(text.split()))


def _listed(evidence: Sequence[Evidence]) -> list[Line]:
    lines: list[Line] = []
    for standing, some in groupby(enumerate(evidence), lambda each: each[1].standing):
        lines += [Line(""), Line(f"{standing.capitalize()}:"), Line("")] * bool(standing and lines)
        lines += (Line("- ", (at,)) for at, _ in some)
    return lines


def _origin(one: Remembered) -> str:
    if one.kind == "own":
        return _YOURS
    title = f'Kept on {one.date}, for "{plain(one.question)}"' if one.question else "Cited earlier"
    title = "Passages that you kept" if one.kind == "kept" and not one.question else title
    newer = f". It may be out of date, so look at {plain(', '.join(one.newer))}" * bool(one.newer)
    return f"{title}{' (not sure)' * (not one.sure)}{newer}:"


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(text: str) -> str:
    return plain(text).replace("|", "¦")


def _notes(evidence: Sequence[Evidence], claim: str) -> list[Call]:
    return [
        call("add_note", text="" if at else claim, source=each.source, quote=each.quote, line=each.place.line)
        for at, each in enumerate(evidence)
    ]


def _reply(calls: list[Call], outline: Outline) -> ModelReply:
    size = estimate_tokens("\n".join(line.text for line in outline.lines))
    return ModelReply(calls=tuple(calls), opaque=msgspec.to_builtins(outline), opaque_tokens=size)
