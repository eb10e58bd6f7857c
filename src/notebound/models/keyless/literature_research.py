"""The built-in researcher in the literature: search, fetch the first papers, and quote what answers.

Each move follows from the last step alone, which a fold never takes.
"""

from msgspec.structs import replace

from notebound.answering.understand.follow_ups import fragment_of, leans_back
from notebound.context.view import Context
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.relevance import Query
from notebound.evidence.citations import CITE
from notebound.evidence.values import ALL_NOTES
from notebound.models.keyless.base import data_of
from notebound.models.keyless.literature_request import Request, request_of
from notebound.models.keyless.quoting import decline, quote
from notebound.models.keyless.web_research import has_web
from notebound.models.scripted import Reply, call
from notebound.notes.sources import is_url
from notebound.outside.web.mentions import urls_in
from notebound.session.events import Result, ToolOk
from notebound.session.values import Call
from notebound.tools.builtin.hits import Hits
from notebound.tools.builtin.scholar.finding import Papers
from notebound.tools.builtin.scholar.reading import Fetched

_MOST_PAPERS = 5
_Pair = tuple[Call, Result]


def next_move(context: Context) -> Reply | None:
    """None where the work is in the documents or on the web."""
    request = request_of(context.task)
    has_documents = any(tool.name == "search" for tool in context.tools)
    if not context.steps:
        names_a_page = has_web(context) and bool(urls_in(context.task))
        return (
            _opening(context, request) if request.is_explicit or not (has_documents or names_a_page) else None
        )
    last = list(context.steps[-1].pairs())
    made, result = last[0]
    match made.name:
        case "search":
            return _after_documents(context, request, result)
        case "scholar_search" | "scholar_citations":
            return _after_listing(context, request, made, result)
        case "scholar_read":
            return _after_reading(context, request, last)
        case "scholar_passages":
            # A question that was put to the user's documents may not be about any paper at all.
            return _after_passages(context, result, may_be_sure=request.is_explicit or not has_documents)
    return None


def _opening(context: Context, request: Request) -> Reply:
    if request.names and request.wants in ("cited_by", "references"):
        return call("scholar_citations", paper=request.names[0], direction=request.wants)
    if request.names:
        return [call("scholar_read", paper=name) for name in request.names[:_MOST_PAPERS]]
    follows = fragment_of(context.task, DEFAULT) or leans_back(context.task, DEFAULT)
    if follows and (papers := _last_quoted(context)):
        if request.wants in ("cited_by", "references"):
            return call("scholar_citations", paper=papers[0], direction=request.wants)
        return call("scholar_passages", query=context.task, papers=papers)
    return call("scholar_search", query=request.subject)


def _last_quoted(context: Context) -> list[str]:
    """The papers that the last answer from the literature quoted, best first."""
    return list(dict.fromkeys(source for source in context.last_cited if is_url(source)))


def _after_documents(context: Context, request: Request, result: Result) -> Reply | None:
    """No document says who has cited it. The search has told which one is meant, though."""
    hits = data_of(result, Hits)
    if hits is None or not isinstance(result, ToolOk):
        return None
    if request.wants == "cited_by":
        if len(result.scope) == 1:
            return call("scholar_citations", paper=result.scope[0], direction="cited_by")
        return _opening(context, request)
    is_answered = hits.findings.found or hits.survey or hits.own_note or hits.intent == "greeting"
    return None if is_answered or result.scope else _opening(context, request)


def _after_listing(context: Context, request: Request, made: Call, result: Result) -> Reply:
    listed = data_of(result, Papers)
    if listed is None or not listed.papers:
        why = [listed.heading, "Nothing found.", listed.left_out] if listed else [result.text]
        return _give_up(context, "No paper was found.", *why)
    if made.name == "scholar_citations" or request.wants == "papers":
        more = "There are more." * listed.more
        lines = [
            listed.heading,
            "",
            *(f"- {paper.line}" for paper in listed.papers),
            "",
            more,
            listed.left_out,
        ]
        text = f"As the literature's services list them. None was read.\n{_as_code(lines)}"
        return call("write_summary", text=text, sure=False)
    if request.wants != "answer":
        wanted = Query(request.subject).terms - Query("paper article study").terms
        meant = (paper for paper in listed.papers if wanted and wanted <= Query(paper.line).terms)
        if paper := next(meant, None):
            return call("scholar_citations", paper=paper.name, direction=request.wants)
        nearest = (f"- {paper.line}" for paper in listed.papers[:_MOST_PAPERS])
        return decline(f"No paper goes by that name. Give its DOI. The nearest:\n{_as_code([*nearest])}")
    readable = [paper for paper in listed.papers if paper.is_readable] or listed.papers
    return [call("scholar_read", paper=paper.name) for paper in readable[:_MOST_PAPERS]]


def _after_reading(context: Context, request: Request, last: list[_Pair]) -> Reply:
    papers = [fetched.source for _, result in last if (fetched := data_of(result, Fetched))]
    if not papers:
        return _give_up(context, "No paper could be read.", *(result.text for _, result in last))
    return call("scholar_passages", query=request.subject, papers=list(dict.fromkeys(papers)))


def _after_passages(context: Context, result: Result, *, may_be_sure: bool) -> Reply:
    hits = data_of(result, Hits)
    if hits and hits.findings.found:
        return quote(replace(hits.findings, sure=hits.findings.sure and may_be_sure), "the literature")
    pairs = [pair for step in context.steps for pair in step.pairs()]
    read = [done.text for made, done in pairs if made.name == "scholar_read"]
    read += [listed.left_out for _, done in pairs if (listed := data_of(done, Papers))]
    failure = [] if hits else [result.text]
    return _give_up(context, "The papers that were read do not seem to answer this.", *read, *failure)


def _give_up(context: Context, why: str, *details: str) -> Call:
    if has_web(context) and not request_of(context.task).is_explicit:
        return call("web_search", query=context.task)
    return decline(f"{why}\n{_as_code([*details])}" if details else why)


def _as_code(lines: list[str]) -> str:
    """In a block of code, nothing that a service wrote is taken for a citation or for markup."""
    text = "\n".join(lines).strip().replace("```", "'''").replace(ALL_NOTES, "(all notes)")
    return "```\n" + CITE.sub(r"(\1)", text).replace("\n\n\n", "\n\n") + "\n```"
