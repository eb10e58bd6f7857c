"""Whether a URL was given to the model, or is of its own making."""

from notebound.notes.sources import is_url
from notebound.outside.web.mentions import urls_in
from notebound.session import events as e
from notebound.tools.run_context import Resources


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
