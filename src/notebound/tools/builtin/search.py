"""Searching the documents for the sentences that answer a question."""

import dataclasses
from functools import partial

from msgspec.structs import replace

from notebound.answering.decide.showing import as_summary, none_dated
from notebound.answering.findings import Findings
from notebound.answering.history.asking import Asking
from notebound.answering.read.facts import fact_asked
from notebound.answering.retrieve.words import Last
from notebound.answering.understand.each import asked_of_each
from notebound.answering.understand.earlier_work import remembered_topic
from notebound.answering.understand.intent import intent_of
from notebound.context.build import last_cited
from notebound.documents.dating.period import Period
from notebound.evidence.values import Note
from notebound.session.attachments import MENTION
from notebound.tools.builtin.across import ask_each, compare_on
from notebound.tools.builtin.files import Listing, list_files
from notebound.tools.builtin.hits import Hits, as_hits, pipeline_for
from notebound.tools.builtin.own_notes import own_note_on, recollect
from notebound.tools.builtin.paths import as_searched, period_in_force, sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output


def search(
    run_context: RunContext, query: str, path: str = "", *, after: str = "", before: str = ""
) -> Output:
    """Find the sentences that answer a question. path: only there."""
    resources = run_context.resources
    library, state = resources.current_library(), resources.session.state
    period = period_in_force(resources, after, before)
    sources = sources_in_scope(run_context, path, period) if path or state.options.scope or period else []
    if period and not sources:
        return as_hits(run_context, none_dated(period))
    is_the_users = query == state.turn.task and not (after or before)
    query, _, mentioned = query.partition(MENTION)
    attached = [name for name in state.attached if name in mentioned and name in library.files()]
    if (topic := remembered_topic(query)) is not None:
        return recollect(run_context, topic)
    if is_the_users and (other := _other_than_a_question(run_context, query, sources or attached, period)):
        return other
    earlier = state.questions_in_scope if is_the_users else []
    findings = _find(run_context, query, sources, period, earlier, attached)
    own_note = own_note_on(query, state.notes.current.values()) if not findings.sure else None
    if not (own_note or findings.found):
        kept = (Note("", line, by_user=True, remembered=True) for line in resources.memory.own_lines(query))
        own_note = own_note_on(query, kept)
    narrowed = tuple(sources) if len(sources) < len(library.files()) and not (path or after or before) else ()
    output = as_hits(run_context, replace(findings, scope=findings.scope or narrowed), own_note=own_note)
    searched = as_searched(resources, findings.scope or sources or library.files())
    output = dataclasses.replace(output, searched=searched)
    return output if is_the_users or narrowed else dataclasses.replace(output, scope=())


def _find(
    run_context: RunContext,
    query: str,
    sources: list[str],
    period: Period,
    earlier: list[str],
    attached: list[str],
) -> Findings:
    """Files that came with the question are searched first."""
    resources = run_context.resources
    find = partial(pipeline_for(run_context).answer, query)
    is_some = not sources and 0 < len(attached) < len(resources.library.files())
    if is_some and (findings := find(sources=attached)).found:
        return replace(findings, scope=findings.scope or tuple(attached))
    last = next((Last(note.source, note.quote) for note in last_cited(resources.session.state)), None)
    find = partial(find, sources=sources, earlier=earlier, last=last, period=period)
    findings = find()
    return find() if not findings.found and resources.library_has_changed() else findings


def _other_than_a_question(
    run_context: RunContext, query: str, sources: list[str], period: Period
) -> Output | None:
    library = run_context.resources.library
    intent, named = intent_of(library, query, sources, run_context.resources.session.state.questions_in_scope)
    if intent == "greeting":
        return Output("That is no question.", Hits(Findings(), intent))
    each = asked_of_each(library, query, sources) if intent != "listing" else None
    if _wants_every_case(run_context, query, sources, period, is_plain=intent == "question" and not each):
        return Output("For every case, use find_all.", Hits(Findings(), "every"))
    if each:
        if each.columns:
            return compare_on(run_context, each.rows, each.columns)
        return ask_each(run_context, each.question, each.sources)
    if intent in ("listing", "survey"):
        listed = list_files(run_context, unnoted=intent == "survey")
        assert isinstance(listed.data, Listing)
        return Output(listed.text, Hits(Findings(), intent, listed.data), leads=listed.leads)
    if intent == "summary" and (summary := as_summary(library, named)).found:
        return as_hits(run_context, summary)
    return None


def _wants_every_case(
    run_context: RunContext, query: str, sources: list[str], period: Period, *, is_plain: bool
) -> bool:
    """A keyless model is sent to `find_all`, once. Where that finds nothing, this is an ordinary question."""
    resources = run_context.resources
    is_offered = any(tool.name == "find_all" for tool in run_context.offered)
    if resources.traits.prompted or not is_offered or resources.session.state.turn.looked.cases is not None:
        return False
    wanted = Asking(pipeline_for(run_context), sources, period).asked_for_cases(query)
    return bool(
        wanted and not wanted.end and (wanted.is_framed or (is_plain and not fact_asked(wanted.subject)))
    )
