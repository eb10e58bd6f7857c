"""Finding every case of something. Code notes them all, so that no list depends on a model's patience."""

import asyncio
import time

from msgspec import Struct

from notebound.answering.decide.lists import doubts_about_a_list
from notebound.answering.decide.showing import undated
from notebound.answering.history.asking import Asking
from notebound.answering.history.cases import MOST_CASES
from notebound.base.system.threads import in_thread
from notebound.evidence.values import ALL_CASES, Note
from notebound.tools.builtin.hits import evidence_line, pipeline_for
from notebound.tools.builtin.paths import as_searched, period_in_force, sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_SECONDS_BETWEEN_NEWS = 2


class Listed(Struct, frozen=True):
    tally: str
    cases: list[tuple[str, str]]
    """The date and the note of each, oldest first."""
    doubts: list[str]
    is_final: bool = True
    """False for a bare "list all the …", which a passage with none of its words may answer."""


async def find_all(
    run_context: RunContext, query: str, path: str = "", *, after: str = "", before: str = ""
) -> Output:
    """Note every passage on a subject, by date. For "all" or a timeline."""
    if not query.strip():
        raise ToolFailure("The query is empty. Give the subject, in a few words.")
    resources, told = run_context.resources, time.monotonic()
    library, period = await in_thread(resources.current_library), period_in_force(resources, after, before)
    sources = sources_in_scope(run_context, path, period)
    if not sources:
        return Output(f"No document is dated {period}.", Listed(f"No document is dated {period}.", [], []))

    def tell(what: str, done: int, total: int) -> None:
        nonlocal told
        if time.monotonic() - told >= _SECONDS_BETWEEN_NEWS:
            told = time.monotonic()
            run_context.log(what.format(f"{done:,} of {total:,}"))

    asking = Asking(pipeline_for(run_context), sources if len(sources) < len(library.files()) else (), period)
    run_context.log(f"looking through {len(sources):,} documents")
    wanted, cases, request = await in_thread(
        lambda: asking.cases(query, lambda *count: tell("read {} documents that speak of it", *count))
    )
    digests, noted = library.digests(), {}
    for done, case in enumerate(cases.found):  # After a kill, those that were noted are known again.
        each = case.evidence
        note = Note("", each.quote, each.source, each.quote, each.place, digests[each.source])
        noted[resources.notes.add(note).id] = each
        tell("noted {} passages", done, len(cases.found))
        await asyncio.sleep(0)

    looked = list(request.scope.sources) or library.dated(request.period, sources)
    cited = tuple(dict.fromkeys(each.source for each in noted.values()))
    when = f", dated {request.period}" * bool(request.period)
    what = ("Decisions" if wanted.decisions else "Passages") + f' on "{wanted.subject}"' * bool(
        wanted.subject
    )
    tally = f"{what}{when}: {len(noted):,}, in {len(cited):,} of {len(looked):,} documents."
    loose = sum(not case.is_literal for case in cases.found) * (not wanted.decisions)
    doubts = doubts_about_a_list(
        loose, cases.unknown, MOST_CASES * cases.is_cut, is_literal=wanted.is_literal
    )
    doubts += filter(None, [undated(library)] if request.period != period else [])
    lines = [" ".join([tally, *doubts])]
    if resources.traits.prompted and noted:
        lines.append(
            f"All are noted. Cite them, or write {ALL_CASES} on a line of the answer to list them all."
        )
        lines += (f"[{key}] {evidence_line(each)}" for key, each in noted.items())
    listed = Listed(tally, [(each.date, key) for key, each in noted.items()], doubts, wanted.is_framed)
    scope = request.scope.sources if query == resources.session.state.turn.task else ()
    return Output("\n".join(lines), listed, read=cited, scope=scope, searched=as_searched(resources, looked))
