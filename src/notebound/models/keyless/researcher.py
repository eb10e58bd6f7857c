"""`builtin`: a researcher with no language model. It searches, notes what answers, and quotes it."""

from itertools import takewhile

from notebound.context.view import Context
from notebound.evidence.values import ALL_CASES
from notebound.models.keyless.base import KeylessModel, data_of
from notebound.models.keyless.quoting import (
    answer_from,
    decline,
    not_found,
    plain,
    quote,
    recount,
    side_by_side,
    tabulate,
)
from notebound.models.keyless.survey import Surveyor, after_listing
from notebound.models.keyless.web_research import WebResearcher, belongs_to_the_web, has_web
from notebound.models.scripted import Reply, call
from notebound.session.events import Reminder, Result, ToolOk
from notebound.session.steps import Step
from notebound.session.values import Call
from notebound.tools.builtin.across import EachHits, Table
from notebound.tools.builtin.files import Listing
from notebound.tools.builtin.hits import Hits
from notebound.tools.builtin.own_notes import Recollection
from notebound.tools.builtin.sweeps.cases import Listed

_HELP = (
    'Ask a question about the documents, or "What documents do you have?", or "Summarise" and one\'s name.'
)


class Researcher(KeylessModel):
    name = "builtin"

    def choose(self, context: Context) -> Reply:
        is_outdated = _documents_changed(context)
        if context.steps and not is_outdated and (answer := answer_from(context.steps[-1])):
            return answer
        if any(tool.name == "scholar_search" for tool in context.tools):
            from notebound.models.keyless.literature_research import next_move

            if move := next_move(context):
                return move
        if belongs_to_the_web(context):
            return WebResearcher().choose(context)
        if not any(tool.name == "search" for tool in context.tools):
            return decline(
                "The built-in researcher only quotes. Give it a --folder, --web, --scholar or a --model."
            )
        if context.steps and not is_outdated:
            made, result = next(context.steps[-1].pairs())
            if made.name == "search" and (reply := _after_search(context, result)):
                return reply
            if made.name == "find_all" and (reply := _after_finding_all(result)):
                return reply
            if _is_surveying(context):
                return Surveyor().choose(context)
        return call("search", query=context.task)


def _documents_changed(context: Context) -> bool:
    since = takewhile(lambda entry: not isinstance(entry, Step), reversed(context.recent))
    return any(isinstance(entry, Reminder) and entry.kind == "changed" for entry in since)


def _after_search(context: Context, result: Result) -> Reply | None:
    """None where an earlier release stored the result in its own form."""
    if each := data_of(result, EachHits):
        return tabulate(each)
    if table := data_of(result, Table):
        return side_by_side(table)
    if recollection := data_of(result, Recollection):
        return recount(recollection)
    hits = data_of(result, Hits)
    if hits is None:
        is_stored = isinstance(result, ToolOk) and result.data is not None
        return None if is_stored else decline(f"The search failed. {result.text}")
    if hits.intent == "greeting":
        return decline(_HELP)
    if hits.intent == "every":
        return call("find_all", query=context.task)
    if hits.survey and hits.intent == "listing":
        return _listing(hits.survey)
    if hits.own_note:
        where = "line in the notebook" if hits.own_note.remembered else "note in notes.md"
        own = f"From your own {where}, which no document was checked for:\n\n{hits.own_note.text}"
        return call("write_summary", text=own, sure=False)
    if hits.survey:
        return after_listing(hits.survey) or Surveyor().choose(context)
    if hits.findings.found:
        return quote(hits.findings)
    if has_web(context):
        return WebResearcher().choose(context)
    return not_found(hits.findings)


def _after_finding_all(result: Result) -> Call | None:
    """None where there is no case, though an ordinary search may still find the answer."""
    if not (listed := data_of(result, Listed)):
        return decline(f"The search failed. {result.text}")
    if not listed.cases:
        return decline(plain(" ".join([listed.tally, *listed.doubts]))) if listed.is_final else None
    text = "\n\n".join(filter(None, [plain(listed.tally), ALL_CASES, plain(" ".join(listed.doubts))]))
    return call("write_summary", text=text, sure=not listed.doubts)


def _is_surveying(context: Context) -> bool:
    pairs = [pair for step in context.steps for pair in step.pairs()]
    return bool(context.leads) or any(
        made.name in ("list_files", "read_note") or (isinstance(result, ToolOk) and result.leads)
        for made, result in pairs
    )


def _listing(listing: Listing) -> Call:
    lines = [
        f"Documents that can be searched: {listing.documents:,}",
        "",
        *(f"- {name}" for name in listing.files),
    ]
    if more := listing.documents - len(listing.files):
        lines.append(f"- and {more:,} more")
    return call("write_summary", text="\n".join(lines))
