"""A conversation's documents: listing them, keeping to some, and a quote among the text around it."""

from fnmatch import fnmatch
from pathlib import Path

from notebound.agent.api import Agent
from notebound.answering.process import PROCESS
from notebound.base.config.home import sessions_folder
from notebound.documents.text.words import split_words
from notebound.errors import UsageError
from notebound.notes.verify import Verdict, Verifier
from notebound.session.store import read_state
from notebound.session.transcript import read_transcript

EVERYTHING = (".",)


def is_narrowed(agent: Agent) -> bool:
    return agent.options.scope not in ((), EVERYTHING)


def listed(agent: Agent) -> list[str]:
    session = agent.session or sessions_folder()
    return PROCESS.library(agent.options, session).files() if agent.options.documents else []


def in_scope(agent: Agent) -> tuple[str, ...]:
    """Those that the user chose, or else those that the last question was taken to mean."""
    if is_narrowed(agent):
        return agent.options.scope
    state = read_state(agent.session) if agent.session else None
    return state.turn.scope if state and state.options.scope == agent.options.scope else ()


def narrow(agent: Agent, name: str) -> tuple[str, ...]:
    """Keep to the documents whose path fits this glob, or has all of these words."""
    words = split_words(name)
    sources = [
        source
        for source in listed(agent)
        if fnmatch(source.casefold(), name.casefold())
        or (words and "*" not in name and all(word in "".join(split_words(source)) for word in words))
    ]
    if not sources:
        raise UsageError(f"No document's name has {name}. /documents lists them.")
    agent.adjust(scope=sources)
    return agent.options.scope


def clear_scope(agent: Agent) -> None:
    """No scope and "." both mean all. Any change of the scope ends what follow-ups carry on from."""
    last = read_state(agent.session).options.scope if agent.session else EVERYTHING
    agent.adjust(scope=() if last else EVERYTHING)


def cited_passage(session: Path, note: str) -> Verdict:
    transcript = read_transcript(session)
    for outcome in reversed(transcript.outcomes):
        if any(citation.id == note for citation in outcome.citations):
            return next(each for each in Verifier(transcript).check(outcome) if each.citation.id == note)
    raise UsageError(f"No answer in this conversation cites [{note}].")
