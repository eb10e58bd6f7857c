"""Whether what a model would send out was given to it, or may carry the words of the user's documents."""

from notebound.base.system.threads import in_thread
from notebound.notes.sources import is_url
from notebound.outside.scholar.query import words_of
from notebound.outside.web.mentions import urls_in
from notebound.session import events as e
from notebound.tools.run_context import Resources, RunContext, approve
from notebound.tools.tool import Arguments

_RUN = 5
"""So many telling words in a row are a document's text. Fewer are its subject."""
_PASSAGES = 20


async def permit_query(arguments: Arguments, run_context: RunContext) -> None:
    query = " ".join(arguments["query"].split())
    if source := await in_thread(lambda: _copied_from(words_of(query), run_context.resources)):
        await approve(
            run_context, f"Send to a search service: {query}\nThese words come from {source}, not from you."
        )


def was_supplied(url: str, resources: Resources) -> bool:
    """True for a URL from the user, a search result or a fetched page. A document's do not count."""
    if any(url in urls_in(said) for said in users_words(resources)):
        return True
    parent: Resources | None = resources.agent.parent
    read: set[str] = set()
    for record in resources.session.records():
        if isinstance(event := record.data, e.ToolOk):
            if url in event.leads:
                return True
            read.update(filter(is_url, event.read))
    for snapshot in filter(None, map(resources.sources.snapshot, read)):
        if url in snapshot.links or url in urls_in(snapshot.document.text):
            return True
    return parent is not None and was_supplied(url, parent)


def users_words(resources: Resources) -> list[str]:
    """All that the user has said. What another agent's helper is told was written by a model."""
    if parent := resources.agent.parent:
        return users_words(parent)
    return [said for record in resources.session.records() if (said := _said(record.data))]


def _said(event: e.Event) -> str:
    match event:
        case e.Start() | e.TurnStart():
            return event.question
        case e.UserMessage():
            return event.text
        case e.Decision():
            return " ".join([event.reason, *event.values.values()])
    return ""


def _copied_from(words: list[str], resources: Resources) -> str:
    if len(words) < _RUN or not resources.session.state.has_documents:
        return ""
    own = [*map(_spaced, users_words(resources))]
    for start in range(len(words) - _RUN + 1):
        run = f" {' '.join(words[start : start + _RUN])} "
        if not any(run in said for said in own):
            for passage in resources.library.search(run, _PASSAGES):
                if run in _spaced(passage.text):
                    return passage.source
    return ""


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
