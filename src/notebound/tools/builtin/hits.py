"""What a search found, as text for a language model and as data for the keyless ones."""

from msgspec import Struct
from msgspec.structs import replace

from notebound.answering import Evidence, Findings
from notebound.answering.operations import TableSum, operation_of
from notebound.answering.request.intent import Intent
from notebound.context.tokens import fit
from notebound.evidence.values import Note
from notebound.session.values import Shown
from notebound.tools.builtin.files import Listing
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output

_NO_MATCH = "No document has any of these words."
_NEAREST = "Nothing fits well. Try other words. The nearest:"
_CLOSEST = "No sure answer. The closest:"
_WEAKER = "Weaker:"
_MOST_NAMED = 4
_NOTING_TOKENS = 70
"""What a call of `add_note` and its result take, besides the source and the quote."""


class Hits(Struct, frozen=True, omit_defaults=True):
    evidence: list[Evidence]
    found: bool
    searched: tuple[str, ...] = ()
    survey: Listing | None = None
    """The documents, where the question is about all of them."""
    sure: bool = False
    value: str = ""
    unknown: str = ""
    rivals: tuple[str, ...] = ()
    intent: Intent = "question"
    own_note: Note | None = None
    """A line that the user wrote in notes.md, and that answers."""
    table_sum: TableSum | None = None


def as_hits(
    run_context: RunContext, findings: Findings, *, intent: Intent = "question", own_note: Note | None = None
) -> Output:
    scope = findings.scope
    opening = [
        f"Looked only in: {', '.join(scope[:_MOST_NAMED])}{', …' * (len(scope) > _MOST_NAMED)}"
    ] * bool(scope)
    opening += [f"No document goes by the name {findings.unknown}."] * bool(findings.unknown)
    opening += [f"The user's own note: {own_note.text[:300]}"] if own_note else []
    taken = sum(run_context.count(line) + 1 for line in opening)
    shown = _fitting(run_context, findings.evidence if findings.found else findings.evidence[:3], taken)
    strong = [_line(hit) for hit in shown if hit.strong]
    weaker = [_line(hit) for hit in shown if not hit.strong]
    lines = [_CLOSEST] * (findings.found and not findings.sure) + strong
    lines += [_WEAKER if findings.found else _NEAREST, *weaker] if weaker else []
    is_whole = bool(shown) and shown[0].quote == findings.evidence[0].quote
    hits = Hits(
        shown,
        findings.found,
        findings.searched,
        sure=findings.sure and is_whole,
        value=findings.value if is_whole else "",
        unknown=findings.unknown,
        rivals=findings.rivals,
        intent=intent,
        own_note=own_note,
    )
    sources = tuple(dict.fromkeys(hit.source for hit in shown))
    places = tuple(Shown(hit.source, hit.place.line, hit.place.line + hit.quote.count("\n")) for hit in shown)
    text = "\n".join([*opening, *(lines or [_NO_MATCH] * (not findings.unknown))])
    return Output(text, hits, read=sources, shown=places, scope=scope)


def as_a_sum(run_context: RunContext, question: str, findings: Findings) -> Output | None:
    """For a keyless model: the rows and the sum that a plain question of arithmetic asks for."""
    can_calculate = any(spec.name == "calculate" for spec in run_context.offered)
    if findings.unknown or not (can_calculate and operation_of(question)):
        return None
    from notebound.answering.sums import find_sum

    sources = list(dict.fromkeys([*(hit.source for hit in findings.evidence), *findings.scope]))
    opened = ((source, run_context.resources.sources.current(source)) for source in sources[:_MOST_NAMED])
    found = find_sum(question, [(source, document) for source, document in opened if document])
    has_a_row = any(hit.place.headers for hit in findings.evidence)
    if found is None and has_a_row:  # A cell is at best one part of the sum that was asked for.
        return as_hits(run_context, replace(findings, sure=False, value=""))
    if found is None or (findings.sure and not found.sure and not has_a_row):
        return None
    rows = [f'{found.source}, line {row.line}: "{row.quote}"' for row in found.rows]
    text = "\n".join([*rows, f"{found.subject}: {found.expression}"])
    if run_context.count(text) + _NOTING_TOKENS * (len(rows) + 1) > run_context.allowance:
        return None
    return Output(text, Hits([], True, table_sum=found), read=(found.source,), scope=findings.scope)


def _fitting(run_context: RunContext, evidence: tuple[Evidence, ...], taken: int) -> list[Evidence]:
    """As much as can be shown now and noted in one reply. Only the best quote is ever cut short."""
    count = run_context.count
    noting = 0 if run_context.resources.traits.prompted else _NOTING_TOKENS
    room = run_context.allowance - taken - count(_NEAREST) - 2
    shown: list[Evidence] = []
    for hit in evidence:
        size = count(_line(hit)) + 1
        if size + noting <= room:
            shown.append(hit)
            room -= size + noting
        elif not shown:
            bare = replace(hit, quote="", place=replace(hit.place, heading="", headers=""))
            return [
                replace(bare, quote=fit(hit.quote, room - noting - count(_line(bare)), count) or hit.quote[0])
            ]
    return shown


def _line(hit: Evidence) -> str:
    place = hit.place
    under = f", under {place.heading[:60]}" if place.heading and place.heading not in hit.quote else ""
    columns = f" (columns: {place.headers})" if place.headers and place.headers not in hit.quote else ""
    return f'{hit.source}, {place}{under}: "{" ".join(hit.quote.split())}"{columns}'
