"""What a search found, as text for a language model and as data for the keyless ones."""

import time

from msgspec import Struct
from msgspec.structs import replace

from notebound.answering.findings import Evidence, Findings
from notebound.answering.neural.meaning import HINT, is_first_time
from notebound.answering.neural.runtime import no_runtime
from notebound.answering.operations import Rows, TableSum
from notebound.answering.pipeline import Pipeline
from notebound.answering.process import PROCESS
from notebound.answering.understand.intent import Intent
from notebound.context.tokens import fit
from notebound.documents.library import Library
from notebound.evidence.text import where_it_looked
from notebound.evidence.values import Note, RowSum
from notebound.session.events import Notice
from notebound.session.values import Shown
from notebound.tools.builtin.files import Listing
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output

_NEAREST = "Nothing fits well. Try other words."
_SHAPES = {
    "rivals": "These documents answer differently.",
    "answer": "No sure answer.",
    "first": "The first passage on this, and the next.",
    "latest": "The latest passage on this, and those before.",
}
_CUT_SHORT = "The quotes were cut short to fit the token limit."
_NOTING_TOKENS = 70
"""What a call of `add_note` and its result take, besides the source and the quote."""
_SECONDS_BETWEEN_NEWS = 2


class Hits(Struct, frozen=True, omit_defaults=True):
    findings: Findings
    intent: Intent = "question"
    survey: Listing | None = None
    """The documents, where the question is about all of them."""
    own_note: Note | None = None
    """A line that the user wrote in notes.md, and that answers."""


def pipeline_for(run_context: RunContext, library: Library | None = None) -> Pipeline:
    """On the session's documents, unless others are given. It tells the user of any long embedding."""
    resources, told = run_context.resources, time.monotonic()
    mode = resources.session.state.options.meaning
    meaning = PROCESS.meaning(mode)
    if not meaning and mode == "auto" and is_first_time("told") and not no_runtime():
        resources.session.record(Notice(HINT))
        if not resources.session.listeners:  # A program that listens to no events would never see it.
            import logging

            logging.getLogger("notebound").warning(HINT)

    def progress(done: int, total: int) -> None:
        nonlocal told
        if done < total and time.monotonic() - told >= _SECONDS_BETWEEN_NEWS:
            told = time.monotonic()
            run_context.log(f"embedded {done:,} of {total:,} documents; this is done once")

    return Pipeline(library or resources.library, meaning, resources.judge, progress)


def as_hits(run_context: RunContext, findings: Findings, *, own_note: Note | None = None) -> Output:
    opening = [where_it_looked(findings.scope)] if findings.scope else []
    opening += [f"The user's own note: {own_note.text[:300]}"] if own_note else []
    opening += filter(None, [findings.verdict])
    if not findings.sure:
        outcome = _SHAPES.get(findings.shape, "") if findings.found else _NEAREST
        opening += filter(None, [" ".join([outcome, *findings.doubts]).strip()])
    total = findings.sum
    rows = total.of_rows if total else None
    closing = [f"{total.subject}: {total.expression}"] if total and not rows else []
    opening += _worked_out(total, rows, run_context) if total and rows else []
    shown = _fitting(
        run_context, findings.evidence, sum(run_context.count(line) + 1 for line in opening + closing)
    )
    needed = len(findings.evidence) if (total and not rows) or findings.shape == "clauses" else 1
    if shown[:needed] != findings.evidence[:needed]:
        findings, closing = (
            replace(findings, sure=False, value="", verdict="", sum=None, doubts=(_CUT_SHORT,)),
            [],
        )
    return Output(
        "\n".join([*opening, *map(evidence_line, shown), *closing]),
        Hits(replace(findings, evidence=shown), own_note=own_note),
        read=tuple(dict.fromkeys(hit.source for hit in shown)),
        shown=tuple(
            Shown(hit.source, hit.place.line, hit.place.line + hit.quote.count("\n")) for hit in shown
        ),
        scope=findings.scope,
        row_sums=tuple(RowSum(total.source, *each[1:]) for each in rows.figures) if total and rows else (),
    )


def _worked_out(total: TableSum, rows: Rows, run_context: RunContext) -> list[str]:
    figures = [
        f"{name}: {value}" if name else f"{working} = {value}" for name, working, value in rows.figures
    ]
    advice = "Note one of these rows, and cite it beside the result." * run_context.resources.traits.prompted
    return [
        f"{total.subject}:",
        *figures,
        " ".join([*rows.remarks, f"Rows: {rows.count:,}.", advice]).strip(),
    ]


def _fitting(run_context: RunContext, evidence: tuple[Evidence, ...], taken: int) -> tuple[Evidence, ...]:
    """As much as can be shown now and noted in one reply. Only the best quote is ever cut short."""
    count = run_context.count
    noting = 0 if run_context.resources.traits.prompted else _NOTING_TOKENS
    room = run_context.allowance - taken - 2
    shown: list[Evidence] = []
    for hit in evidence:
        size = count(evidence_line(hit)) + 1
        if size + noting <= room:
            shown.append(hit)
            room -= size + noting
        elif not shown:
            bare = replace(hit, quote="", place=replace(hit.place, heading="", headers=""))
            return (
                replace(
                    bare,
                    quote=fit(hit.quote, room - noting - count(evidence_line(bare)), count) or hit.quote[0],
                ),
            )
    return tuple(shown)


def evidence_line(hit: Evidence) -> str:
    place = hit.place
    under = f", under {place.heading[:60]}" if place.heading and place.heading not in hit.quote else ""
    columns = f" (columns: {place.headers})" if place.headers and place.headers not in hit.quote else ""
    standing = f"({hit.standing}) " * bool(hit.standing)
    return f'{standing}{hit.source}, {place}{under}{hit.dated}: "{" ".join(hit.quote.split())}"{columns}'
