"""Searching the documents for the sentences that answer a question."""

from msgspec import Struct

from notebound.library.ranking import Evidence, asks_for_survey, find_evidence
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output


class Hits(Struct, frozen=True):
    evidence: list[Evidence]
    found: bool
    survey: bool = False


def search(run_context: RunContext, query: str) -> Output:
    """Find the sentences that best answer a question or keywords."""
    library = run_context.resources.current_library()
    if asks_for_survey(library, query):
        return Output("That asks about all the documents. Use list_files.", Hits([], False, survey=True))
    findings = find_evidence(library, query)
    lines = [] if findings.found else ["Nothing fits well. The nearest:"]
    shown = []
    room = run_context.allowance - 20
    for hit in findings.evidence:
        line = f'{hit.source}, {hit.place}: "{hit.quote}"'
        room -= run_context.count(line) + 1
        if room < 0:
            break
        lines.append(line)
        shown.append(hit)
    sources = tuple(dict.fromkeys(hit.source for hit in shown))
    return Output(
        "\n".join(lines) or "Nothing found.", Hits(shown, findings.found and bool(shown)), read=sources
    )
