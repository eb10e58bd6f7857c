"""The built-in researcher on the web: search, fetch the first results, note the sentences that answer."""

from notebound.answering.decide.showing import across_pages
from notebound.context.view import Context
from notebound.models.keyless.base import KeylessModel, data_of
from notebound.models.keyless.quoting import decline, quote
from notebound.models.scripted import Reply, call
from notebound.outside.web.mentions import urls_in, without_urls
from notebound.session.events import Result, ToolOk
from notebound.session.values import Call
from notebound.tools.builtin.hits import Hits

_AT_ONCE = 3
_MOST_PAGES = 6
_Pair = tuple[Call, Result]


def has_web(context: Context) -> bool:
    return any(tool.name == "web_fetch" for tool in context.tools)


def belongs_to_the_web(context: Context) -> bool:
    """Whether there are no documents, the question names a page, or the work has moved there already."""
    if not has_web(context):
        return False
    if not any(tool.name == "search" for tool in context.tools) or urls_in(context.task):
        return True
    return any(
        made.name in ("web_search", "web_fetch") or urls_in(str(made.arguments.get("source", "")))
        for made, _ in _pairs(context)
    )


class WebResearcher(KeylessModel):
    name = "builtin"

    def choose(self, context: Context) -> Reply:
        last = list(context.steps[-1].pairs()) if context.steps else []
        match last[0][0].name if last else "":
            case "web_search" | "web_fetch":
                return _notes(last) or _fetches(context) or decline(_why_not(_pairs(context)))
            case "add_note" | "write_summary":  # It came back, so its notes are gone.
                return decline("The notes hold nothing from the web.")
        return _fetches(context) or call("web_search", query=context.task)


def _pairs(context: Context) -> list[_Pair]:
    return [pair for step in context.steps for pair in step.pairs()]


def _fetches(context: Context) -> list[Call]:
    """The next pages. Their list must be in view with all that was tried, or a fold could start a loop."""
    pairs = _pairs(context)
    tried = {made.arguments["url"] for made, _ in pairs if made.name == "web_fetch"}
    urls = [
        lead
        for made, result in pairs
        if isinstance(result, ToolOk) and made.name == "web_search"
        for lead in result.leads
    ]
    if not tried and (named := urls_in(context.task)):
        urls, at_once = named, _MOST_PAGES
    else:
        at_once = _AT_ONCE
    untried = [url for url in urls[:_MOST_PAGES] if url not in tried]
    query = without_urls(context.task) or context.task
    return [call("web_fetch", url=url, query=query) for url in untried[:at_once]]


def _notes(last: list[_Pair]) -> Reply | None:
    pages = [data_of(result, Hits) for made, result in last if made.name == "web_fetch"]
    findings = across_pages([page.findings for page in pages if page])
    return quote(findings, "the web pages") if findings.found else None


def _why_not(pairs: list[_Pair]) -> str:
    on_the_web = [(made, result) for made, result in pairs if made.name in ("web_search", "web_fetch")]
    read = any(made.name == "web_fetch" and isinstance(result, ToolOk) for made, result in on_the_web)
    failures = [result.text for _, result in on_the_web if not isinstance(result, ToolOk)]
    why = (
        "The web pages that were read do not seem to answer this."
        if read
        else "No web page was found and read."
    )
    # In a block of code, a URL is not taken for a citation.
    return "\n".join([why, "```", *failures, "```"]) if failures else why
