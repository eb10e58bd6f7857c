"""Searching the documents for the sentences that answer a question."""

import dataclasses
import time
from functools import partial

from msgspec.structs import replace

from notebound.answering import Findings, find_evidence
from notebound.answering.neural.meaning import HINT, is_first_time, load_meaning
from notebound.answering.request.each import asked_of_each
from notebound.answering.request.intent import intent_of
from notebound.answering.summary import summarise
from notebound.evidence.citations import cited_ids
from notebound.session.attachments import MENTION
from notebound.session.events import Notice
from notebound.session.session import Session
from notebound.session.state import State
from notebound.tools.builtin.across import ask_each
from notebound.tools.builtin.files import Listing, list_files
from notebound.tools.builtin.hits import Hits, as_a_sum, as_hits
from notebound.tools.builtin.own_notes import own_note_on
from notebound.tools.builtin.paths import sources_in_scope
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output

_SECONDS_BETWEEN_NEWS = 2


def search(run_context: RunContext, query: str, path: str = "") -> Output:
    """Find the sentences that answer a question, following names across documents. path: only there."""
    resources = run_context.resources
    library, state = resources.current_library(), resources.session.state
    sources = sources_in_scope(run_context, path) if path or state.options.scope else []
    is_the_users = query == state.turn.task
    by_code = is_the_users and not resources.traits.prompted
    query, _, mentioned = query.partition(MENTION)
    attached = [name for name in state.attached if name in mentioned and name in library.files()]
    if by_code and (other := _other_than_a_question(run_context, query, sources or attached)):
        return other
    earlier = state.questions_in_scope if is_the_users else []
    findings = _find(run_context, query, sources, earlier, attached)
    if by_code and (reckoned := as_a_sum(run_context, query, findings)):
        return reckoned
    own_note = own_note_on(query, state.notes.current.values()) if not findings.sure else None
    narrowed = tuple(sources) if len(sources) < len(library.files()) and not path else ()
    output = as_hits(run_context, replace(findings, scope=findings.scope or narrowed), own_note=own_note)
    return output if is_the_users or narrowed else dataclasses.replace(output, scope=())


def _find(
    run_context: RunContext, query: str, sources: list[str], earlier: list[str], attached: list[str]
) -> Findings:
    """Files that came with the question are searched first."""
    resources = run_context.resources
    library, mode = resources.library, resources.session.state.options.meaning
    meaning = load_meaning(mode)
    if not meaning and mode == "auto" and is_first_time("told"):
        _tell(resources.session, HINT)
    find = partial(find_evidence, library, query, meaning=meaning, progress=_Progress(run_context))
    is_some = not sources and 0 < len(attached) < len(library.files())
    if is_some and (findings := find(sources=attached)).found:
        return replace(findings, scope=findings.scope or tuple(attached))
    find = partial(find, sources=sources, earlier=earlier, last=_last_quote(resources.session.state))
    findings = find()
    if not findings.found and resources.library_has_changed():
        return find()
    return findings


def _last_quote(state: State) -> tuple[str, str] | None:
    answer = state.earlier_turns[-1][1] if state.earlier_turns else ""
    cited = filter(None, map(state.notes.current.get, cited_ids(answer)))
    return next(((note.source, note.quote) for note in cited if note.quote), None)


class _Progress:
    """Tells the user of embedding that takes a while, every few seconds."""

    def __init__(self, run_context: RunContext) -> None:
        self._run_context = run_context
        self._told = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._told >= _SECONDS_BETWEEN_NEWS:
            self._told = time.monotonic()
            self._run_context.log(f"embedded {done:,} of {total:,} documents; this is done once")


def _tell(session: Session, text: str) -> None:
    """A program that listens to no events would never see a notice."""
    session.record(Notice(text))
    if not session.listeners:
        import logging

        logging.getLogger("notebound").warning(text)


def _other_than_a_question(run_context: RunContext, query: str, sources: list[str]) -> Output | None:
    """A language model sees these for itself."""
    library = run_context.resources.library
    intent, named = intent_of(library, query, sources, run_context.resources.session.state.questions_in_scope)
    if intent == "greeting":
        return Output("That is no question.", Hits([], False, intent=intent))
    if intent != "listing" and (each := asked_of_each(library, query, sources)):
        return ask_each(run_context, each.question, each.sources)
    if intent in ("listing", "survey"):
        listed = list_files(run_context, unnoted=intent == "survey")
        assert isinstance(listed.data, Listing)
        return Output(listed.text, Hits([], False, survey=listed.data, intent=intent), leads=listed.leads)
    if intent == "summary" and (
        sentences := [each for source in named for each in summarise(library, source)]
    ):
        return as_hits(
            run_context, Findings(tuple(sentences), True, (), sure=True, scope=named), intent=intent
        )
    return None
